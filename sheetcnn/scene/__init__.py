"""A picture and options become a scene: a network with the numbers that go into it."""
