"""Links, invitations and the state of recruiting."""
