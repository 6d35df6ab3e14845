from pbcore.ui.component.assets import FILES


def test_no_line_of_a_style_sheet_is_longer_than_the_scripts_may_be():
    # Biome would lay out every short rule too, so it does not check these files.
    sheets = {name: text.decode() for name, text in FILES.items() if name.endswith(".css")}
    assert sheets
    for name, text in sheets.items():
        assert not [line for line in text.splitlines() if len(line) > 120], name
