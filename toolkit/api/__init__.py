"""The public functions: they turn paths and data frames into objects, and call the library."""
