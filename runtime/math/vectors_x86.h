/* What the back ends in x86 vectors share: MXCSR, and the order of operands. */
#ifndef PAIRC_MATH_VECTORS_X86_H
#define PAIRC_MATH_VECTORS_X86_H

/* For Windows, GCC spills vectors to a stack that it has not aligned (its bug 54412), but only in a
 * function that has unwind tables. */
#if defined(_WIN64) && !defined(__clang__)
#pragma GCC optimize("no-unwind-tables")
#endif

/* %0 is the result, in AT&T's syntax and under -masm=intel. */
#define THREE_OPERANDS " {%2, %1, %0|%0, %1, %2}"

/* GCC would turn a loop that copies vectors into stores of 16 bytes, which stall the next load. */
#define WHOLE(vector) __asm__("" : "+v"(vector))

/* Rounds to nearest, and masks every exception. It also raises every flag: on some Intel processors
 * the time of VPMADD52 and VPMULLQ otherwise depends on their operands ("MXCSR Configuration
 * Dependent Timing"). */
#define MODE_FIELDS .swap_mode = swap_mode, .mode = 0x1fbf

/* The fences keep every product on its own side of the change. */
static inline unsigned swap_mode(unsigned mode) {
    unsigned old;
    __asm__ volatile("stmxcsr %0\n\tlfence\n\tldmxcsr %1\n\tlfence"
                     : "=m"(old)
                     : "m"(mode)
                     : "memory");
    return old;
}

#endif
