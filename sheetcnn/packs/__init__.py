"""What a pack stores in pack.json: its pupils, and the marking scheme of each edition."""
