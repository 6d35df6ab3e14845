"""The app: settings and links, what each page says, and the components that draw it."""
