"""How kernels are compiled and kept, and the vector type that they share."""
