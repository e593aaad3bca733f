package dev.quern.front.spirv;

import dev.quern.abi.AddressSpace;
import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Operand;
import dev.quern.spirv.Instruction;
import dev.quern.spirv.StdSet;

import java.util.List;

/** Extended instructions. Those of {@code OpenCL.std} are OpenCL C's builtins. */
final class StdCalls {
    private static final int FIRST_ARGUMENT = 5;

    private StdCalls() {}

    static Operand translate(Code code) {
        Instruction in = code.in;
        String set = code.module.declared.strings().get(in.word(3));
        if (set == null) throw in.malformed("names no instruction set");
        if (set.startsWith("NonSemantic.")
                || set.contains("DebugInfo")
                || set.equals("SPIRV.debug")) return code.nothing();
        if (!set.equals("OpenCL.std")) throw code.unsupported("the instruction set " + set);
        String name = StdSet.name(in.word(4));
        if (name == null) throw in.malformed("is not in OpenCL.std");
        if (name.startsWith("vload")) return load(code, name);
        if (name.startsWith("vstore")) return store(code, name);
        if (name.equals("prefetch")) return code.nothing();
        List<Operand> arguments = code.values(FIRST_ARGUMENT, in.length());
        if (name.equals("printf")) arguments.replaceAll(argument -> asLiteral(code, argument));
        if (name.startsWith("s_") || name.startsWith("u_"))
            return code.builtin(name.substring(2), name.startsWith("s_"), arguments);
        String builtin =
                switch (name) {
                    case "fclamp" -> "clamp";
                    case "fmax_common" -> "max";
                    case "fmin_common" -> "min";
                    default -> name;
                };
        LlvmType result = code.type();
        return code.builtin(builtin, overload -> code.resultOf(overload).equals(result), arguments);
    }

    /**
     * An extension lets printf's strings be in any memory, but Quern looks for them in constant.
     */
    private static Operand asLiteral(Code code, Operand argument) {
        if (argument.type().equals(code.types.pointer(AddressSpace.CONSTANT))) return argument;
        String symbol = code.locals.symbolAt(argument);
        Operand copy = symbol == null ? null : code.module.inConstantMemory(symbol);
        return copy == null ? argument : copy;
    }

    /** A name such as {@code vload_halfn} with a width for its last letter. */
    private static String withWidth(String name, LlvmType data) {
        if (!name.endsWith("n")) return name;
        return name.substring(0, name.length() - 1)
                + (Types.lanes(data) == 1 ? "" : Types.lanes(data));
    }

    private static Operand offset(Code code, int position) {
        return code.resize(code.integer(position), code.types.size(), false);
    }

    private static Operand load(Code code, String name) {
        LlvmType result = code.type();
        List<Operand> arguments =
                List.of(offset(code, FIRST_ARGUMENT), code.value(FIRST_ARGUMENT + 1));
        return code.builtin(
                withWidth(name, result),
                overload -> code.resultOf(overload).equals(result),
                arguments);
    }

    private static Operand store(Code code, String name) {
        Operand data = code.value(FIRST_ARGUMENT);
        boolean rounds = name.endsWith("_r");
        String stem =
                withWidth(
                        rounds ? name.substring(0, name.length() - "_r".length()) : name,
                        data.type());
        String rounding =
                rounds ? Conversions.rounding(code, code.in.word(FIRST_ARGUMENT + 3)) : "";
        return code.builtin(
                stem + rounding,
                data,
                offset(code, FIRST_ARGUMENT + 1),
                code.value(FIRST_ARGUMENT + 2));
    }
}
