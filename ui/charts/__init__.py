"""Charts and tables that several pages draw."""
