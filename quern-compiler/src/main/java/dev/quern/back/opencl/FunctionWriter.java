package dev.quern.back.opencl;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.analysis.BlockOrder;
import dev.quern.back.spirv.Section;
import dev.quern.builtin.Mangler;
import dev.quern.builtin.Overload;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Location;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.Flag;
import dev.quern.source.InternalCompilerException;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;

/** Writes the body of one function: its variables, blocks, phis, branches and calls. */
final class FunctionWriter {
    private final ModuleWriter module;
    private final Function fn;
    private final Code code;
    private final Operations operations;
    private final int[] labels;
    private final int[] exits;

    FunctionWriter(ModuleWriter module, Function fn) {
        this.module = module;
        this.fn = fn;
        code = new Code(module);
        operations = new Operations(code, fn.module().sizeType());
        labels = new int[fn.blockLimit()];
        exits = new int[fn.blockLimit()];
    }

    void write(int[] parameters) {
        // In this order a block follows its dominators, and only a phi uses what comes later.
        List<Block> order = BlockOrder.reversePostorder(fn);
        for (Block block : order) labels[block.id()] = code.out.newId();
        var bodies = new ArrayList<Section>();
        for (Block block : order) {
            bodies.add(code.startBlock(label(block)));
            if (block == fn.entry()) writePrologue(parameters);
            for (Inst inst : block) write(inst);
            exits[block.id()] = code.label();
        }
        Section text = code.out.code();
        for (int i = 0; i < order.size(); i++) {
            text.add(SpvOpLabel, label(order.get(i)));
            for (Inst phi : order.get(i).phis()) writePhi(phi, text);
            text.addAll(bodies.get(i));
        }
    }

    private int label(Block block) {
        return labels[block.id()];
    }

    /** Declares the private variables, and makes pointers to bytes of all that has an address. */
    private void writePrologue(int[] parameters) {
        var addresses = new LinkedHashMap<Value, Integer>();
        for (Inst inst : fn.entry()) {
            if (inst.is(Op.ALLOCA)) addresses.put(inst, variable(inst));
        }
        for (Inst inst : fn.instructions()) {
            for (Value operand : inst.operands()) {
                if (operand instanceof Global global)
                    addresses.put(global, module.variables.of(global, inst));
            }
        }
        addresses.forEach(
                (value, id) -> code.define(value, code.emit(SpvOpBitcast, value.type(), id)));
        for (Param param : fn.params()) {
            int type = code.types.of(param.type());
            code.define(
                    param, code.retype(parameters[param.index()], module.typeOf(fn, param), type));
        }
    }

    private int variable(Inst alloca) {
        int data = code.types.bytes(Types.unit(alloca.size(), alloca.alignment()), alloca.size());
        int type = code.types.pointer(alloca.type(), data);
        int id = code.emit(SpvOpVariable, type, SpvStorageClassFunction);
        code.out.decorate(id, SpvDecorationAlignment, alloca.alignment());
        return id;
    }

    private void writePhi(Inst phi, Section text) {
        var inputs = new int[2 * phi.blockCount()];
        int count = 0;
        for (int i = 0; i < phi.blockCount(); i++) {
            if (label(phi.block(i)) == 0) continue;
            inputs[count++] = code.id(phi.operand(i));
            inputs[count++] = exits[phi.block(i).id()];
        }
        text.addValue(
                SpvOpPhi, code.types.of(phi.type()), code.id(phi), Arrays.copyOf(inputs, count));
    }

    private void write(Inst inst) {
        if (inst.is(Op.ALLOCA)) return;
        try {
            code.define(inst, inst.is(Op.PHI) ? code.out.newId() : translate(inst));
        } catch (TargetException e) {
            if (e.location() != null) throw e;
            var placed = new TargetException(inst, e.problem());
            placed.initCause(e);
            throw placed;
        } catch (RuntimeException e) {
            throw InternalCompilerException.blame("the OpenCL SPIR-V writer", fn.name(), e);
        }
    }

    private int translate(Inst inst) {
        Location location = inst.location();
        if (location != null && module.options.has(Flag.DEBUG_INFO)) {
            int file = code.out.string(location.file());
            code.emit(SpvOpLine, Type.VOID, file, location.line(), location.column());
        }
        return switch (inst.op()) {
            case CALL -> inst.callee().isDeclaration() ? callBuiltin(inst) : call(inst);
            case JUMP -> code.emit(SpvOpBranch, Type.VOID, label(inst.block(0)));
            case BRANCH ->
                    code.emit(
                            SpvOpBranchConditional,
                            Type.VOID,
                            code.id(inst.operand(0)),
                            label(inst.block(0)),
                            label(inst.block(1)));
            case SWITCH -> code.emit(SpvOpSwitch, Type.VOID, cases(inst));
            case RET -> {
                int opcode = inst.operandCount() == 0 ? SpvOpReturn : SpvOpReturnValue;
                yield code.emit(opcode, Type.VOID, code.ids(inst.operands()));
            }
            case UNREACHABLE -> code.emit(SpvOpUnreachable, Type.VOID);
            default -> operations.write(inst);
        };
    }

    private int[] cases(Inst inst) {
        boolean wide = inst.operand(0).type().bits() > Integer.SIZE;
        var words = new int[2 + (inst.operandCount() - 1) * (wide ? 3 : 2)];
        words[0] = code.id(inst.operand(0));
        words[1] = label(inst.block(0));
        for (int i = 1, at = 2; i < inst.operandCount(); i++) {
            long bits = ((Constant.Scalar) inst.operand(i)).bits();
            words[at++] = (int) bits;
            if (wide) words[at++] = (int) (bits >>> Integer.SIZE);
            words[at++] = label(inst.block(i));
        }
        return words;
    }

    private int call(Inst inst) {
        Function callee = inst.callee();
        int[] arguments = code.ids(inst.operands());
        for (Param param : callee.params()) {
            int i = param.index();
            int from = code.types.of(param.type());
            arguments[i] = code.retype(arguments[i], from, module.typeOf(callee, param));
        }
        int[] operands = Section.concat(new int[] {module.idOf(callee)}, arguments);
        return code.emit(SpvOpFunctionCall, code.types.of(inst.type()), operands);
    }

    private int callBuiltin(Inst inst) {
        Overload overload = module.builtins.forSymbol(inst.callee().name());
        CallWriter lowering = overload == null ? null : CallWriter.of(overload);
        if (overload == null || lowering == null) {
            String name = Mangler.baseName(inst.callee().name());
            throw new TargetException(
                    inst, "the opencl target has no instruction for '" + name + "'");
        }
        return lowering.write(new Call(code, inst, overload));
    }
}
