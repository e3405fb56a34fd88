"""How town can play Mafia, and the methods that solve and sample each way."""
