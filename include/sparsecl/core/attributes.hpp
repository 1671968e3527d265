// Hints that keep users' builds quick: much of their time would go into inlining our host code.
#pragma once

#ifdef __GNUC__
#define SPARSECL_NOINLINE [[gnu::noinline]]
/// Only for what is called under a condition: GCC also treats all code after the call as cold.
#define SPARSECL_COLD [[gnu::cold, gnu::noinline]]
#else
#define SPARSECL_NOINLINE
#define SPARSECL_COLD
#endif
