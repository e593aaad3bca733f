/** What a processor has. Nothing else knows its name. */
@NullMarked
package dev.quern.back.simd.isa;

import org.jspecify.annotations.NullMarked;
