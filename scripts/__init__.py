"""The commands of `otk`, one module each: parse options, call the library, print."""
