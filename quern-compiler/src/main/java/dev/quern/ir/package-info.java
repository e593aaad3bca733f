/**
 * The intermediate representation: a subset of LLVM IR in SSA form.
 *
 * <p>A {@link dev.quern.ir.Module} holds globals and functions, a function holds blocks, and a
 * block holds instructions, the last of which is its terminator. Use lists and predecessor lists
 * follow every edit. Blocks and instructions have dense ids within their function, for side tables.
 *
 * <p>Memory has no type and values are never aggregates: a struct or an array is bytes in an alloca
 * or a global, reached by byte offsets. Arithmetic is total, so no operation traps or gives poison.
 * {@link dev.quern.ir.Op} lists each operation with its operands.
 *
 * <pre>{@code
 * var b = new Builder(fn.addBlock());
 * b.ret(b.add(fn.param(0), Constant.i32(1)));
 * }</pre>
 */
@NullMarked
package dev.quern.ir;

import org.jspecify.annotations.NullMarked;
