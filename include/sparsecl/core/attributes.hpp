// How functions are declared, so that users' builds are quick.
#pragma once

// Much of a build's time would go into inlining our host code.
#ifdef __GNUC__
#define SPARSECL_NOINLINE [[gnu::noinline]]
/// Only for what is called under a condition: GCC also treats all code after the call as cold.
#define SPARSECL_COLD [[gnu::cold, gnu::noinline]]
#else
#define SPARSECL_NOINLINE
#define SPARSECL_COLD
#endif

// Marks the definition of a function in the .ipp file beside its header. The header includes that
// file, unless SPARSECL_COMPILED says that the program links a library of them all.
#ifdef SPARSECL_COMPILED
#define SPARSECL_BODY
#else
#define SPARSECL_BODY SPARSECL_NOINLINE inline
#endif
