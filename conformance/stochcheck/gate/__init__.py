"""What keeps a CI gate switched on: settings, waivers, kept cases, and comparing and merging reports."""
