package dev.quern.back.llvm;

import dev.quern.builtin.IrTypes;
import dev.quern.builtin.Overload;
import dev.quern.builtin.table.Builtins;
import dev.quern.builtin.type.ScalarType;
import dev.quern.front.normalize.HandleOrigins;
import dev.quern.intel.igc.IgcProfile;
import dev.quern.ir.AtomicOp;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.legalize.Legalize;
import dev.quern.transform.legalize.Missing;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Leaves only operations that LLVM has and, given a profile, only those that it allows. */
final class LegalizeForLlvm extends Legalize {
    private static final int ALL_MEMORY = 3;

    private final Builtins builtins;
    private final @Nullable IgcProfile profile;

    LegalizeForLlvm(Builtins builtins, @Nullable IgcProfile profile) {
        super(Missing.MULTIPLY_ADD, Missing.TRAILING_ZEROS, Missing.BOOLEAN_ARITHMETIC);
        this.builtins = builtins;
        this.profile = profile;
    }

    @Override
    public Value rewrite(Builder b, Inst inst) {
        b.setMathFlags(inst.flags());
        Op op = inst.op();
        if (op.text().startsWith("quern.") && op != Op.CMPXCHG) return ownOperation(b, inst);
        return profile == null || profile.allows(op) ? inst : withinProfile(b, inst);
    }

    private Value ownOperation(Builder b, Inst inst) {
        if (inst.op() == Op.MAKE_SAMPLER) {
            Module module = b.function().module();
            Function maker = module.function(HandleOrigins.MAKE_SAMPLER);
            if (maker == null)
                maker =
                        module.addFunction(
                                HandleOrigins.MAKE_SAMPLER, inst.type(), List.of(Type.I32));
            return b.call(maker, inst.operands());
        }
        String name = inst.op().name().toLowerCase(Locale.ROOT);
        if (inst.op().kind() == Op.Kind.WORK_ITEM)
            return builtin(b, inst, "get_" + name, inst.operands());
        return switch (inst.op()) {
            case BARRIER, SUB_GROUP_SHUFFLE -> builtin(b, inst, name, inst.operands());
            case SUB_GROUP_BARRIER -> builtin(b, inst, name, Constant.i32(ALL_MEMORY));
            default -> throw unsupported(inst);
        };
    }

    private Value withinProfile(Builder b, Inst inst) {
        return switch (inst.op()) {
            case FMULADD, CTTZ -> super.rewrite(b, inst);
            case RINT -> builtin(b, inst, "rint", inst.operands());
            case FENCE -> builtin(b, inst, "mem_fence", Constant.i32(ALL_MEMORY));
            case CMPXCHG ->
                    builtin(
                            b,
                            inst,
                            inst.type().bits() == Long.SIZE ? "atom_cmpxchg" : "atomic_cmpxchg",
                            inst.operands());
            case ATOMIC_RMW -> builtin(b, inst, atomicName(inst.atomicOp()), inst.operands());
            default -> throw unsupported(inst);
        };
    }

    private static String atomicName(AtomicOp op) {
        return op == AtomicOp.XCHG
                ? "atomic_exchange"
                : "atomic_fetch_" + op.keyword().replaceFirst("^[uf]", "");
    }

    /**
     * The IR's integers have no sign, so an overload's counts only for an atomic minimum or
     * maximum.
     */
    private Value builtin(Builder b, Inst inst, String name, Value... arguments) {
        List<Type> types = Arrays.stream(arguments).map(Value::type).toList();
        boolean unsigned =
                inst.op() == Op.ATOMIC_RMW
                        && (inst.atomicOp() == AtomicOp.UMIN || inst.atomicOp() == AtomicOp.UMAX);
        for (Overload overload : builtins.overloads(name)) {
            ScalarType scalar = overload.result().scalar();
            if (unsigned && scalar != null && scalar.isSigned()) continue;
            if (IrTypes.of(overload.result()).equals(inst.type())
                    && overload.parameters().stream().map(IrTypes::of).toList().equals(types)) {
                return b.call(overload.declareIn(b.function().module()), arguments);
            }
        }
        throw unsupported(inst);
    }

    private TargetException unsupported(Inst inst) {
        return new TargetException(
                inst,
                "this "
                        + inst.op().text()
                        + " has no equivalent in "
                        + (profile == null ? "SPIR" : "the igc profile"));
    }
}
