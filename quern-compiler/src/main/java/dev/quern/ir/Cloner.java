package dev.quern.ir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Copies blocks into a function, mapping values and blocks to their copies. Only reads the source.
 */
public final class Cloner {
    private final Function target;
    private final Map<Value, Value> values = new HashMap<>();
    private final Map<Block, Block> blocks = new HashMap<>();
    private final UnaryOperator<Function> callees;

    /** A cloner within one module. */
    public Cloner(Function target) {
        this(target, callee -> callee);
    }

    /** A cloner that redirects each call to what {@code callees} gives for its callee. */
    public Cloner(Function target, UnaryOperator<Function> callees) {
        this.target = target;
        this.callees = callees;
    }

    /** A module with copies of {@code roots} and of all that they call, and the same globals. */
    public static Module extract(Module source, List<Function> roots) {
        var module = new Module(source.pointerBits());
        for (Global global : source.globals()) module.addGlobal(global);
        var pending = new ArrayDeque<Function>();
        UnaryOperator<Function> declare =
                original -> {
                    Function copy = module.function(original.name());
                    if (copy != null) return copy;
                    pending.add(original);
                    return declareLike(original, module, original.name());
                };
        for (Function root : roots) {
            var _ = declare.apply(root);
        }
        while (!pending.isEmpty()) {
            Function original = pending.remove();
            new Cloner(declare.apply(original), declare).copyBody(original);
        }
        return module;
    }

    /**
     * A copy of a kernel, in a new module with all that it calls and the same globals. Kernels that
     * it calls become ordinary functions there.
     */
    public static Function extractKernel(Function kernel) {
        List<Function> copies = extract(kernel.module(), List.of(kernel)).functions();
        for (Function callee : copies.subList(1, copies.size())) callee.setKernelInfo(null);
        return copies.getFirst();
    }

    /** Declares a function with the signature and attributes of {@code original}. */
    public static Function declareLike(Function original, Module module, String name) {
        Function copy = module.addFunction(name, original.returnType(), original.parameterTypes());
        copyAttributes(original, copy);
        return copy;
    }

    /** Gives a function the attributes of one with as many parameters. */
    public static void copyAttributes(Function original, Function copy) {
        copy.traits().addAll(original.traits());
        copy.setLocation(original.location());
        if (original.isKernel()) copy.setKernelInfo(original.kernelInfo());
        for (Param param : original.params()) {
            copy.param(param.index()).setName(param.name());
            copy.param(param.index()).setByValue(param.byValue());
        }
    }

    /**
     * Makes copies use {@code replacement} for {@code original}. A mapped instruction is not
     * copied.
     */
    public void map(Value original, Value replacement) {
        values.put(original, replacement);
    }

    /** Makes copies lead to {@code replacement} in place of a block that is not copied. */
    public void map(Block original, Block replacement) {
        blocks.put(original, replacement);
    }

    /** The copy of a value, or the value itself if it has none. */
    public Value copyOf(Value original) {
        return values.getOrDefault(original, original);
    }

    /** The copy of a block, or the block itself if it has none. */
    public Block copyOf(Block original) {
        return blocks.getOrDefault(original, original);
    }

    /** Copies a whole body. Parameters that are not yet mapped go to the target's, by position. */
    public void copyBody(Function original) {
        for (Param param : original.params()) {
            if (!values.containsKey(param)) map(param, target.param(param.index()));
        }
        copyBlocks(original.blocks());
    }

    /** Copies blocks. Phis in blocks outside them get no inputs for the new edges. */
    public void copyBlocks(List<Block> originals) {
        copyBlocks(originals, _ -> true);
    }

    /** The same, but the copies' phis keep only their inputs from these blocks, in their order. */
    public void copyRegion(List<Block> originals) {
        copyBlocks(originals, new HashSet<>(originals)::contains);
    }

    private void copyBlocks(List<Block> originals, Predicate<Block> keepsInput) {
        for (Block original : originals) {
            Block copy = target.addBlock();
            copy.setName(original.name());
            blocks.put(original, copy);
        }
        // Operands come second, since they may refer ahead and the source's use lists must not
        // change.
        var copied = new ArrayList<Inst>();
        for (Block block : originals) {
            for (Inst inst : block) {
                if (values.containsKey(inst)) continue;
                copyOf(block).insert(copyWithoutOperands(inst), null);
                copied.add(inst);
            }
        }
        for (Inst inst : copied) {
            var copy = (Inst) copyOf(inst);
            for (int i = 0; i < inst.operandCount(); i++) {
                if (inst.op() != Op.PHI) copy.setOperand(i, copyOf(inst.operand(i)));
                else if (keepsInput.test(inst.block(i)))
                    copy.add(copyOf(inst.operand(i)), copyOf(inst.block(i)));
            }
        }
    }

    private Inst copyWithoutOperands(Inst inst) {
        boolean isPhi = inst.op() == Op.PHI;
        var placeholders = new Value[isPhi ? 0 : inst.operandCount()];
        Arrays.fill(placeholders, Constant.FALSE);
        Inst copy = target.newInst(inst.op(), inst.type(), placeholders);
        copy.copyAttributes(inst);
        copy.setName(inst.name());
        if (inst.op() == Op.CALL) copy.setCallee(callees.apply(inst.callee()));
        for (int i = 0; !isPhi && i < inst.blockCount(); i++) copy.addTarget(copyOf(inst.block(i)));
        map(inst, copy);
        return copy;
    }
}
