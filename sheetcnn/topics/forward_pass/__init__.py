"""Any network's forward pass as the subject of a lesson."""
