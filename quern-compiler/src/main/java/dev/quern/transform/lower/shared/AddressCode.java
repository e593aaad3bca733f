package dev.quern.transform.lower.shared;

import dev.quern.abi.AddressSpace;
import dev.quern.eval.Pointers;
import dev.quern.eval.RegionTable;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.List;

/**
 * Functions between the bits of a tagged pointer and an address. Each takes a {@link RegionTable},
 * and leaves as it is what belongs to no region.
 */
record AddressCode(Function toAddress, Function toTagged) {
    static final Type TABLE = Type.pointer(AddressSpace.CONSTANT);

    static AddressCode addTo(Module module) {
        var code = new AddressCode(declare(module, "to.address"), declare(module, "to.tagged"));
        defineToAddress(code.toAddress);
        defineToTagged(code.toTagged);
        // As a call, the search can be shared and moved out of loops.
        code.toTagged.traits().addAll(List.of(Function.Trait.PURE, Function.Trait.NO_INLINE));
        return code;
    }

    private static Function declare(Module module, String name) {
        return module.addFunction(module.freeName(name), Type.I64, List.of(Type.I64, TABLE));
    }

    private static void defineToAddress(Function fn) {
        var b = new Builder(fn.addBlock());
        Value pointer = fn.param(0);
        Value number = b.op(Op.LSHR, b.op(Op.ADD, pointer, Pointers.REACH), Pointers.OFFSET_BITS);
        Value index = b.op(Op.UMIN, b.op(Op.SUB, number, RegionTable.FIRST_NUMBER), last(b));
        b.ret(b.add(pointer, field(b, index, RegionTable.SHIFT)));
    }

    /** A binary search whose steps are the same for all work-items. */
    private static void defineToTagged(Function fn) {
        var b = new Builder(fn.addBlock());
        Block step = fn.addBlock();
        Block found = fn.addBlock();
        Value address = fn.param(0);
        Value entries = b.op(Op.ADD, last(b), 1);
        b.jump(step);

        b.moveToEnd(step);
        Inst low = Builder.phi(step, Type.I64);
        Inst left = Builder.phi(step, Type.I64);
        Value half = b.op(Op.LSHR, left, 1);
        Value middle = b.add(low, half);
        Value isAbove = b.compare(Comparison.UGE, address, field(b, middle, RegionTable.THRESHOLD));
        Value index = b.select(isAbove, middle, low);
        Value rest = b.sub(left, half);
        b.branch(b.compare(Comparison.UGT, rest, 1), step, found);
        low.add(Constant.i64(0), fn.entry());
        low.add(index, step);
        left.add(entries, fn.entry());
        left.add(rest, step);

        b.moveToEnd(found);
        b.ret(b.sub(address, field(b, index, RegionTable.SHIFT)));
    }

    private static Value last(Builder b) {
        return field(b, Constant.i64(0), RegionTable.LAST);
    }

    private static Value field(Builder b, Value index, long field) {
        Value entry = b.ptrAdd(b.function().param(1), b.op(Op.MUL, index, RegionTable.ENTRY_SIZE));
        return b.load(Type.I64, b.ptrAdd(entry, field), Long.BYTES);
    }
}
