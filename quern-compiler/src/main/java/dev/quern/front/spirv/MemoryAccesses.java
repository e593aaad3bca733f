package dev.quern.front.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.eval.Pointers;
import dev.quern.ir.Comparison;
import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Operand;
import dev.quern.spirv.Instruction;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** Variables, addresses, loads, stores and copies. */
final class MemoryAccesses {
    /** How a pointer is to be accessed, and the position of what follows its memory operands. */
    private record Use(boolean isVolatile, int alignment, int end) {
        List<String> words() {
            return isVolatile ? List.of("volatile") : List.of();
        }
    }

    private static final int WITH_ID =
            SpvMemoryAccessMakePointerAvailableMask
                    | SpvMemoryAccessMakePointerVisibleMask
                    | SpvMemoryAccessAliasScopeINTELMaskMask
                    | SpvMemoryAccessNoAliasINTELMaskMask;

    private MemoryAccesses() {}

    static @Nullable Operand translate(Code code) {
        return switch (code.in.opcode()) {
            case SpvOpVariable -> variable(code);
            case SpvOpLoad -> {
                if (WorkItems.isBuiltIn(code.module.declared, code.in.word(3)))
                    yield WorkItems.read(code, code.in.word(3), code.type());
                Use use = use(code, 3, 4);
                yield code.access("load", use.words(), code.type(), use.alignment(), code.value(3));
            }
            case SpvOpStore -> {
                Use use = use(code, 1, 3);
                yield code.access(
                        "store",
                        use.words(),
                        Types.VOID,
                        use.alignment(),
                        code.value(2),
                        code.value(1));
            }
            case SpvOpCopyMemory ->
                    copy(code, code.constant(code.types.size(), code.pointee(1).size()), 3);
            case SpvOpCopyMemorySized -> copy(code, code.integer(3), 4);
            case SpvOpPtrDiff -> difference(code);
            default -> null;
        };
    }

    /** The instructions on pointers that a constant may be too. */
    static @Nullable Operand address(Code code) {
        Instruction in = code.in;
        if (in.opcode() == SpvOpSizeOf)
            return code.constant(code.numberType(), code.pointee(3).size());
        if (!isChain(in)) return null;
        var operands = new ArrayList<>(List.of(code.value(3)));
        if (firstIndex(in) == 4) operands.add(code.i32(0));
        for (int i = 4; i < in.length(); i++) operands.add(index(code, i));
        if (operands.size() == 1) throw in.malformed("has too few operands");
        boolean isInBounds =
                in.opcode() == SpvOpInBoundsAccessChain
                        || in.opcode() == SpvOpInBoundsPtrAccessChain;
        return code.address(
                isInBounds, element(code, operands.subList(1, operands.size())), operands);
    }

    /**
     * What a chain's indices count in. Compilers on LLVM 19 and later offset a constant address in
     * bytes without first casting it, which shows in the result's type. That is clear only if there
     * is a single index.
     */
    private static LlvmType element(Code code, List<Operand> indices) {
        List<LlvmType> path = path(code);
        boolean moves = !indices.stream().allMatch(index -> Constants.is(index, 0));
        boolean givesBytes =
                code.isConstant() && code.types.pointee(code.in.word(1), code.in).equals(Types.I8);
        if (!moves || !givesBytes || path.getLast().equals(Types.I8)) return path.getFirst();
        if (indices.size() == 1) return Types.I8;
        throw code.in.malformed("gives a pointer to i8, but its indices lead to " + path.getLast());
    }

    /** Indices are signed, and a variable's initial data takes a constant one as it is written. */
    private static Operand index(Code code, int position) {
        Operand index = code.integer(position);
        Long known = Constants.known(index);
        if (known == null) return index;
        int spare = Long.SIZE - Types.bits(index.type());
        return code.constant(new LlvmType.Int(Long.SIZE), known << spare >> spare);
    }

    private static boolean isChain(Instruction in) {
        return switch (in.opcode()) {
            case SpvOpAccessChain,
                    SpvOpInBoundsAccessChain,
                    SpvOpPtrAccessChain,
                    SpvOpInBoundsPtrAccessChain ->
                    true;
            default -> false;
        };
    }

    /** The position of the first index into what a chain's base points to. */
    private static int firstIndex(Instruction chain) {
        return chain.opcode() == SpvOpAccessChain || chain.opcode() == SpvOpInBoundsAccessChain
                ? 4
                : 5;
    }

    /** What a chain's base points to, and then the member that each index picks. */
    private static List<LlvmType> path(Code code) {
        LlvmType type = code.pointee(3);
        var path = new ArrayList<>(List.of(type));
        for (int i = firstIndex(code.in); i < code.in.length(); i++) {

            if (type instanceof LlvmType.Array array) {
                type = array.element();
            } else {
                Long known =
                        type instanceof LlvmType.Vector
                                ? Long.valueOf(0)
                                : Constants.known(index(code, i));
                type = Types.member(type, known == null ? -1 : known, code.in);
            }
            path.add(type);
        }
        return path;
    }

    /** Whether an instruction's result points into the object that its first operand does. */
    static boolean derivesPointer(Instruction in) {
        return isChain(in)
                || in.opcode() == SpvOpCopyObject
                || in.opcode() == SpvOpPtrCastToGeneric
                || in.opcode() == SpvOpGenericCastToPtr;
    }

    static boolean entersPackedStruct(Code code) {
        if (!isChain(code.in)) return false;
        for (LlvmType type : path(code)) {
            if (type instanceof LlvmType.Struct && type.alignment() == 1) return true;
        }
        return false;
    }

    private static Operand variable(Code code) {
        Instruction in = code.in;
        LlvmType type = code.types.pointee(in.word(1), in);
        int alignment = code.module.constants.alignment(in.word(2), type, in);
        Operand place =
                code.inPrologue()
                        .alloca(code.module.declared.name(in.word(2), ""), type, alignment);
        if (in.length() > 4)
            code.access(
                    "store",
                    List.of(),
                    Types.VOID,
                    alignment,
                    code.typed(code.value(4), type),
                    place);
        return place;
    }

    /** Reads the memory operands at a position, which may be past the end, for a pointer. */
    private static Use use(Code code, int pointer, int position) {
        Locals.Local local = code.local(pointer);
        int mask = code.in.word(position, 0);
        boolean isAligned = (mask & SpvMemoryAccessAlignedMask) != 0;
        // LLVM writes an alignment of 0 for one that it does not know.
        int stated = isAligned ? code.in.word(position + 1) : 0;
        int natural = local.isPacked() ? 1 : code.pointee(pointer).scalar().alignment();
        return new Use(
                local.isVolatile() || (mask & SpvMemoryAccessVolatileMask) != 0,
                stated != 0 ? Constants.checkedAlignment(stated, code.in) : natural,
                position + (isAligned ? 2 : 1) + Integer.bitCount(mask & WITH_ID));
    }

    /** One set of memory operands is for both pointers. Of two, the first is the target's. */
    private static Operand copy(Code code, Operand size, int position) {
        Use to = use(code, 1, position);
        Use from = use(code, 2, to.end() < code.in.length() ? to.end() : position);
        Operand isVolatile = code.constant(Types.I1, to.isVolatile() || from.isVolatile() ? 1 : 0);
        int alignment = Math.min(to.alignment(), from.alignment());
        return code.intrinsic(
                "llvm.memcpy",
                Types.VOID,
                alignment,
                code.value(1),
                code.value(2),
                size,
                isVolatile);
    }

    /**
     * Pointers into different objects have no distance, and differ only above their offsets. The
     * result is then made odd, so that as with real addresses it is not 0 once it is narrowed.
     */
    private static Operand difference(Code code) {
        LlvmType size = code.types.size();
        Operand bytes =
                code.op(
                        "sub",
                        code.emit("ptrtoint", size, code.value(3)),
                        code.emit("ptrtoint", size, code.value(4)));
        Operand count = code.op("sdiv", bytes, code.constant(size, code.pointee(3).size()));
        if (Types.bits(size) > Pointers.OFFSET_BITS) {
            long reach = 1L << (Pointers.OFFSET_BITS - 1);
            Operand isApart =
                    code.compare(
                            Comparison.UGE,
                            code.op("add", bytes, code.constant(size, reach)),
                            code.constant(size, 2 * reach));
            count = code.op("or", count, code.resize(isApart, size, false));
        }
        return code.resize(count, code.numberType(), true);
    }
}
