package dev.quern.back.vulkan.lower;

import dev.quern.analysis.CallGraph;
import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.builtin.Mangler;
import dev.quern.ir.Cloner;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.transform.Pass;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Makes the entry points, and gives each kernel its own copy of every function that touches memory
 * or asks about the launch. A shader may only mention its own bindings, even in code that it does
 * not run. Functions of their arguments alone stay shared.
 */
public final class SeparateKernels implements Pass {
    private final Shader shader;

    public SeparateKernels(Shader shader) {
        this.shader = shader;
    }

    @Override
    public boolean run(Module module) {
        List<Function> kernels = module.kernels();
        List<Function> reached = CallGraph.calleesFirst(kernels);
        Set<Function> bound = findBound(reached);
        // Every copy is made before any original is redirected.
        var taken = new HashSet<>(kernels);
        var plans = new ArrayList<Map<Function, Function>>();
        for (Function kernel : kernels) plans.add(copyShared(kernel, bound, taken));
        var kept = new HashSet<>(reached);
        for (Map<Function, Function> own : plans) {
            kept.addAll(own.values());
            for (Function fn : own.values()) {
                for (Inst call : CallGraph.calls(fn)) {
                    call.setCallee(own.getOrDefault(call.callee(), call.callee()));
                }
            }
            shader.entryPoints().add(new EntryPoint(List.copyOf(own.values())));
        }

        for (Function fn : module.functions()) {
            if (!kept.contains(fn)) module.remove(fn);
        }
        return true;
    }

    /** The functions that are bound to a kernel: each kernel needs its own copy of them. */
    private Set<Function> findBound(List<Function> calleesFirst) {
        var bound = new HashSet<Function>();
        var finished = new HashSet<Function>();
        for (Function fn : calleesFirst) {
            boolean isBound = fn.isKernel();
            for (Type type : fn.parameterTypes()) isBound |= type.bits() == 0;
            isBound |= fn.returnType().bits() == 0 && !fn.returnType().isVoid();
            for (Inst inst : fn.instructions()) {
                if (inst.is(Op.CALL)) checkCall(inst, finished);
                isBound |= inst.is(Op.CALL) && bound.contains(inst.callee());
                isBound = isBound || needsKernel(inst);
            }
            if (isBound && !fn.isDeclaration()) bound.add(fn);
            finished.add(fn);
        }
        return bound;
    }

    private void checkCall(Inst call, Set<Function> finished) {
        String name = Mangler.baseName(call.callee().name());
        if (!finished.contains(call.callee())) {
            throw new TargetException(
                    call, "'" + name + "' is recursive, which Vulkan does not allow");
        }
        boolean isKnown = shader.intrinsicOf(call) != null || LowerImages.handles(name);
        if (call.callee().isDeclaration() && !isKnown) {
            throw new TargetException(call, "'" + name + "' has no definition on Vulkan");
        }
    }

    private static boolean needsKernel(Inst inst) {
        Op.Kind kind = inst.op().kind();
        if (kind == Op.Kind.WORK_ITEM || kind == Op.Kind.CONVERGENT) return true;
        // Reaching it is a fault, which goes in the kernel's own record.
        if (inst.op() == Op.UNREACHABLE) return true;
        if (inst.op() == Op.FENCE || (inst.type().bits() == 0 && !inst.type().isVoid()))
            return true;
        for (int i = 0; i < inst.operandCount(); i++) {
            if (inst.operand(i).type().bits() == 0) return true;
        }
        return false;
    }

    /** For each bound function that the kernel reaches, callees first, the one that it will run. */
    private static Map<Function, Function> copyShared(
            Function kernel, Set<Function> bound, Set<Function> taken) {
        var own = new LinkedHashMap<Function, Function>();
        for (Function fn : CallGraph.calleesFirst(List.of(kernel))) {
            if (bound.contains(fn)) own.put(fn, fn == kernel || taken.add(fn) ? fn : copy(fn));
        }
        return own;
    }

    private static Function copy(Function original) {
        Module module = original.module();
        Function copy = Cloner.declareLike(original, module, module.freeName(original.name()));
        copy.setKernelInfo(null);
        new Cloner(copy).copyBody(original);
        return copy;
    }
}
