"""What there is to know about labels besides their classes: how they came about, and what gives them away."""
