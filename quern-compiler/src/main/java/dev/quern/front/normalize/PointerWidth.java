package dev.quern.front.normalize;

import dev.quern.builtin.Overload;
import dev.quern.builtin.table.Builtins;
import dev.quern.ir.Builder;
import dev.quern.ir.Cloner;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Location;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.Features;
import dev.quern.transform.PassDriver;
import dev.quern.transform.call.InlineCalls;
import dev.quern.transform.pipeline.Pipeline;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Moves a module to a target whose pointers have the other width. Its {@code size_t} and the layout
 * of its data stay as clang made them, so each size is converted where it meets a pointer or a
 * builtin. A 32-bit pointer fits a 64-bit slot in memory, but not the reverse.
 */
public final class PointerWidth {
    private final Module module;
    private final Builtins before;
    private final Builtins after;
    private final boolean widens;

    private PointerWidth(Features from, Features to) {
        module = new Module(to.pointerBits());
        before = Builtins.all(from);
        after = Builtins.all(to);
        widens = to.pointerBits() > from.pointerBits();
    }

    /** The module for the other target. The original must not be used again. */
    public static Module change(Module original, Features from, Features to) {
        if (from.pointerBits() == to.pointerBits()) return original;
        var change = new PointerWidth(from, to);
        // Nearly all the pointers that clang keeps in memory are plain variables.
        var driver = new PassDriver();
        driver.run(List.of(new InlineCalls(Pipeline.cleanUp())), original);
        if (change.widens && keepsPointers(original)) {
            Inlined.where(original, _ -> true);
            driver.run(Pipeline.afterLinking(), original);
        }
        return change.copy(original);
    }

    private static boolean keepsPointers(Module module) {
        return module.functions().stream()
                .flatMap(fn -> fn.instructions().stream())
                .anyMatch(PointerWidth::movesPointer);
    }

    private static boolean movesPointer(Inst inst) {
        return (inst.op() == Op.LOAD || inst.op() == Op.STORE) && inst.accessType().bits() == 0;
    }

    private Module copy(Module original) {
        for (Global global : original.globals()) {
            if (widens && !global.addresses().isEmpty())
                throw tooNarrow(null, "'" + global.sourceName() + "' holds a pointer");
            module.addGlobal(global);
        }
        List<Function> definitions = original.definitions();
        for (Function fn : definitions) Cloner.declareLike(fn, module, fn.name());
        for (Function fn : definitions) {
            Function copy = counterpart(fn);
            new Cloner(copy, this::counterpart).copyBody(fn);
            for (Inst inst : copy.instructions()) {
                if (widens && inst.op() == Op.PTRTOINT) checkAddressUses(inst);
            }
            for (Inst inst : copy.instructions()) convert(inst);
        }
        return module;
    }

    /** The two tables list a name's overloads in the same order. */
    private Function counterpart(Function fn) {
        Overload overload = fn.isDeclaration() ? before.forSymbol(fn.name()) : null;
        if (overload != null) {
            return after.overloads(overload.name())
                    .get(before.overloads(overload.name()).indexOf(overload))
                    .declareIn(module);
        }
        Function copy = module.function(fn.name());
        return copy != null ? copy : Cloner.declareLike(fn, module, fn.name());
    }

    /** Offsets are sign-extended, since a 32-bit offset that wraps means a step backwards. */
    private void convert(Inst inst) {
        Builder b = Builder.before(inst);
        Type size = module.sizeType();
        if (movesPointer(inst)) {
            convertAccess(b, inst);
        } else if (inst.op().kind() == Op.Kind.WORK_ITEM && inst.operandCount() > 0) {
            retype(b, inst, size);
        } else if (inst.op() == Op.PTRADD) {
            inst.setOperand(1, resized(b, inst.operand(1), size));
        } else if (inst.op() == Op.MEMCPY || inst.op() == Op.MEMSET) {
            inst.setOperand(2, resized(b, inst.operand(2), size));
        } else if (inst.op() == Op.PTRTOINT) {
            retype(b, inst, size);
        } else if (inst.op() == Op.INTTOPTR) {
            inst.replaceWith(toPointer(b, inst));
        } else if (inst.op() == Op.CALL && inst.callee().isDeclaration()) {
            Function callee = inst.callee();
            for (Param param : callee.params())
                inst.setOperand(
                        param.index(), resized(b, inst.operand(param.index()), param.type()));
            if (!callee.returnType().equals(inst.type())) retype(b, inst, callee.returnType());
        }
    }

    /** Remakes an instruction with the target's result type, and resizes that for its users. */
    private static void retype(Builder b, Inst inst, Type type) {
        inst.replaceWith(b.resize(b.emitLike(inst, type, inst.operands()), inst.type(), false));
    }

    private static Value resized(Builder b, Value value, Type type) {
        if (value.type().equals(type)) return value;
        return value instanceof Constant.Scalar known
                ? Constant.of(type, known.signed())
                : b.resize(value, type, true);
    }

    private void convertAccess(Builder b, Inst access) {
        Type type = access.accessType();
        if (type.equals(Type.Handle.EVENT) && widens) {
            // On Quern's devices an event holds no state.
            access.replaceWith(Constant.zero(type));
        } else if (widens) {
            throw tooNarrow(access.location(), "this keeps a pointer in memory");
        } else if (access.op() == Op.STORE && type.isPointer()) {
            Value upperHalf = b.ptrAdd(access.operand(0), Integer.BYTES);
            b.store(upperHalf, Constant.i32(0), Math.min(access.alignment(), Integer.BYTES));
        }
    }

    /**
     * An address truncated to 32 bits loses its allocation number, so it may only be used for a
     * pointer difference, an alignment test or a cast back to a pointer.
     */
    private static void checkAddressUses(Inst address) {
        var pending = new ArrayDeque<>(List.of(address));
        var seen = new HashSet<Inst>();
        while (!pending.isEmpty()) {
            for (Inst user : pending.pop().users()) {
                if (user.op() == Op.INTTOPTR || isDistanceOrAlignment(user) || !seen.add(user))
                    continue;
                switch (user.op()) {
                    case ADD, SUB, AND, OR, ZEXT, SEXT, PHI, SELECT -> pending.push(user);
                    default -> throw tooNarrow(user.location(), "this uses an address as a number");
                }
            }
        }
    }

    private static boolean isDistanceOrAlignment(Inst inst) {
        return switch (inst.op()) {
            case TRUNC -> inst.type().bits() <= Short.SIZE;
            case AND, UREM ->
                    inst.operand(1) instanceof Constant.Scalar mask
                            && mask.bits() >>> Short.SIZE == 0;
            case SUB ->
                    !pointersIn(inst.operand(0)).isEmpty()
                            && !pointersIn(inst.operand(1)).isEmpty();
            default -> false;
        };
    }

    private static List<Value> pointersIn(Value number) {
        var found = new LinkedHashSet<Value>();
        findPointers(number, found, 0);
        return List.copyOf(found);
    }

    /** 32 bits hold no allocation number, so the integer must be traceable to one pointer. */
    private Value toPointer(Builder b, Inst cast) {
        Value number = cast.operand(0);
        Type size = module.sizeType();
        if (!widens || number instanceof Constant)
            return b.emit(Op.INTTOPTR, cast.type(), b.resize(number, size, false));
        List<Value> bases = pointersIn(number);
        Value base = bases.size() == 1 ? bases.getFirst() : null;
        if (base == null || !base.type().equals(cast.type()))
            throw tooNarrow(cast.location(), "this makes a pointer from an integer");
        Value offset =
                b.sub(
                        b.resize(number, Type.I32, false),
                        b.cast(Op.TRUNC, b.emit(Op.PTRTOINT, size, base), Type.I32));
        return b.ptrAdd(base, b.resize(offset, size, true));
    }

    private static void findPointers(Value number, Set<Value> found, int depth) {
        if (!(number instanceof Inst inst) || depth > 8) return;
        switch (inst.op()) {
            case PTRTOINT -> found.add(inst.operand(0));
            case TRUNC, ZEXT, SEXT, SUB -> findPointers(inst.operand(0), found, depth + 1);
            case ADD, AND, OR -> {
                findPointers(inst.operand(0), found, depth + 1);
                findPointers(inst.operand(1), found, depth + 1);
            }
            default -> {}
        }
    }

    private static TargetException tooNarrow(@Nullable Location location, String problem) {
        return new TargetException(
                location,
                problem
                        + ", which a spir module has only 32 bits for, and this target needs 64; compile it for spir64");
    }
}
