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

// Marks a function that calls a virtual one with many large overrides. In the hope of inlining that
// call, GCC would optimise every override in the library, and all that those call, and only then
// drop the unused ones. That doubles the functions that a header-only build optimises.
#if defined(__GNUC__) && !defined(__clang__)
#define SPARSECL_DISPATCHES [[gnu::optimize("no-devirtualize")]]
#else
#define SPARSECL_DISPATCHES
#endif

// Marks the definition of a function in the .ipp file beside its header. The header includes that
// file, unless SPARSECL_COMPILED says that the program links a library of them all.
//
// A virtual function is marked SPARSECL_INLINE instead, where it is declared too. Otherwise it
// would be its class's key function, and every file would compile the whole class, used or not.
#ifdef SPARSECL_COMPILED
#define SPARSECL_BODY
#define SPARSECL_INLINE
#else
#define SPARSECL_BODY SPARSECL_NOINLINE inline
#define SPARSECL_INLINE inline
#endif
