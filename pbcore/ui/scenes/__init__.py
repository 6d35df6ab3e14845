"""What each page shows for given settings, as plain data. Nothing here imports Streamlit."""
