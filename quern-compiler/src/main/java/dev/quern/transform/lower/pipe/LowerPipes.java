package dev.quern.transform.lower.pipe;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.DataLayout;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.builtin.table.Builtins;
import dev.quern.ir.Builder;
import dev.quern.ir.Cloner;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Makes pipes global pointers and reservations 64-bit claims, in a copy of a module. */
public final class LowerPipes {
    private static final Type RING = Type.pointer(AddressSpace.GLOBAL);

    private final Module lowered;
    private final PipeBodies bodies;

    private LowerPipes(Module source, Builtins builtins) {
        lowered = new Module(source.pointerBits());
        bodies = new PipeBodies(lowered, builtins);
    }

    /**
     * The module without pipes, which is the same one if it has none.
     *
     * @throws BuildException if a packet's size is not a constant, or a 32-bit module has
     *     reservations
     */
    public static Module run(Module module, Builtins builtins) {
        for (Function function : module.functions()) {
            for (Param param : function.params()) {
                if (!lower(param.type()).equals(param.type()))
                    return new LowerPipes(module, builtins).copy(module);
            }
        }
        return module;
    }

    static Type lower(Type type) {
        if (type instanceof Type.Pipe) return RING;
        return Type.Handle.RESERVATION.equals(type) ? Type.I64 : type;
    }

    private Module copy(Module source) {
        for (Global global : source.globals()) lowered.addGlobal(global);
        for (Function function : source.functions()) declare(function);
        for (Function function : source.functions()) {
            if (function.isDeclaration()) continue;
            Function copy = copyOf(function);
            new Cloner(copy, this::copyOf).copyBody(function);
            for (Inst inst : copy.instructions()) retype(inst);
            for (Inst inst : copy.instructions()) {
                if (inst.op() == Op.CALL && PipeBodies.replaces(inst.callee()))
                    bodies.replace(inst);
            }
        }
        for (Function function : lowered.functions()) {
            if (PipeBodies.replaces(function)) lowered.remove(function);
        }
        return lowered;
    }

    private Function copyOf(Function original) {
        return Objects.requireNonNull(lowered.function(original.name()));
    }

    private void declare(Function original) {
        List<Type> parameters = original.parameterTypes();
        parameters.replaceAll(LowerPipes::lower);
        Function copy =
                lowered.addFunction(original.name(), lower(original.returnType()), parameters);
        Cloner.copyAttributes(original, copy);
        if (original.isKernel()) copy.setKernelInfo(withBuffers(original.kernelInfo()));
    }

    private static KernelInfo withBuffers(KernelInfo kernel) {
        var buffer =
                new Parameter.Pointer(
                        AddressSpace.GLOBAL, new DataLayout.Opaque(1), false, false, false);
        var parameters = new ArrayList<>(kernel.parameters());
        parameters.replaceAll(old ->
                old.kind() instanceof Parameter.Pipe
                        ? new Parameter(old.name(), old.typeName(), buffer)
                        : old);
        return new KernelInfo(
                kernel.name(),
                parameters,
                kernel.requiredGroupSize(),
                kernel.requiredSubGroupSize(),
                kernel.attributes());
    }

    private static void retype(Inst inst) {
        for (int i = 0; i < inst.operandCount(); i++) {
            if (inst.operand(i) instanceof Constant constant) inst.setOperand(i, lower(constant));
        }
        Type type = lower(inst.type());
        if (type.equals(inst.type())) return;
        if (type.equals(Type.I64) && inst.parent().function().module().pointerBits() < Long.SIZE) {
            // A reservation is pointer-sized in memory, which is too small for a 64-bit claim.
            throw new BuildException(
                    Diagnostic.error(null, "pipe reservations need a device with 64-bit pointers"));
        }
        Inst retyped = Builder.before(inst).emitLike(inst, type, inst.operands());
        for (int i = 0; i < inst.blockCount(); i++) retyped.addTarget(inst.block(i));
        inst.replaceWith(retyped);
    }

    private static Constant lower(Constant constant) {
        Type type = lower(constant.type());
        return type.equals(constant.type()) ? constant : Constant.zero(type);
    }
}
