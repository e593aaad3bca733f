package dev.quern.transform.lower.printf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Address;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** Finds the strings that printf's pointers lead to. */
final class Literals {
    /** A string at an offset into a constant variable. */
    record Literal(Global global, int offset) {
        String text() {
            byte[] data = global.data();
            int start = Math.min(offset, data.length);
            int end = start;
            while (end < data.length && data[end] != 0) end++;
            return new String(data, start, end - start, ISO_8859_1);
        }
    }

    private Literals() {}

    /** Whether this is a call of the builtin, and not of a program's own function of that name. */
    static boolean isPrintf(Inst inst) {
        return inst.op() == Op.CALL
                && inst.callee().isDeclaration()
                && inst.callee().name().equals("printf")
                && inst.operandCount() > 0;
    }

    static boolean isConstantPointer(Type type) {
        return type instanceof Type.Pointer pointer && pointer.space() == AddressSpace.CONSTANT;
    }

    /** The string that a pointer plainly leads to, or null if that is only known at run time. */
    static @Nullable Literal at(Value pointer) {
        Address address = Address.of(pointer);
        if (!(address.base() instanceof Global global) || global.space() != AddressSpace.CONSTANT)
            return null;
        boolean inside = address.isInBounds(1) && address.offset() < Integer.MAX_VALUE;
        return inside ? new Literal(global, (int) address.offset()) : null;
    }

    /** Every string of the module: each literal, and each row of a table of text. */
    static List<Literal> all(Module module) {
        var literals = new ArrayList<Literal>();
        for (Global global : module.globals()) {
            if (global.space() != AddressSpace.CONSTANT || !isText(global)) continue;
            literals.add(new Literal(global, 0));
            byte[] data = global.data();
            for (int i = 1; i < data.length; i++) {
                if (data[i] != 0 && data[i - 1] == 0) literals.add(new Literal(global, i));
            }
        }
        return literals;
    }

    private static boolean isText(Global global) {
        for (byte b : global.data()) {
            boolean isEscape = (b >= 7 && b <= '\r') || b == 27;
            if (b > 0 && b < ' ' && !isEscape) return false;
        }
        return global.addresses().isEmpty();
    }
}
