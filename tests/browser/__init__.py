"""A package, so that Playwright's event loop ends with these tests: others need their own."""
