package dev.quern.front.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.abi.AddressSpace;
import dev.quern.ir.syntax.FunctionSyntax;
import dev.quern.ir.syntax.FunctionSyntax.Formal;
import dev.quern.ir.syntax.FunctionSyntax.Labelled;
import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Metadata;
import dev.quern.ir.syntax.Name;
import dev.quern.ir.syntax.Operand;
import dev.quern.ir.syntax.Statement;
import dev.quern.spirv.Instruction;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Translates a function's parameters, blocks and control flow. */
final class FunctionTranslator {
    private record Block(Name label, List<Instruction> instructions, List<Statement> statements) {}

    /** A phi, whose inputs are added once all values are known. */
    private record Phi(Instruction in, Statement statement) {}

    private final ModuleTranslator module;
    private final Declarations declared;
    private final Instruction function;
    private final boolean mayContract;
    private final Locals locals = new Locals();
    private final Map<Integer, Block> blocks = new LinkedHashMap<>();
    private final Set<Integer> reached = new HashSet<>();
    private final Deque<Block> pending = new ArrayDeque<>();
    private final List<Phi> phis = new ArrayList<>();

    /** The hints of loops, by the label of their header. */
    private final Map<Name, Metadata> loopHints = new HashMap<>();

    FunctionTranslator(ModuleTranslator module, Instruction function, boolean mayContract) {
        this.module = module;
        this.function = function;
        this.mayContract = mayContract;
        declared = module.declared;
    }

    static List<Instruction> parameters(List<Instruction> body) {
        return body.stream()
                .takeWhile(in -> in.opcode() != SpvOpLabel)
                .filter(in -> in.opcode() == SpvOpFunctionParameter)
                .toList();
    }

    FunctionSyntax translate(String name) {
        return translate(name, false, Map.of("dbg", scope(declared, function)));
    }

    FunctionSyntax translateKernel(String name, Map<String, Metadata> description) {

        FunctionSyntax kernel = translate(name, true, description);
        if (kernel.blocks().isEmpty() || !kernel.result().isVoid())
            throw function.malformed("is a kernel with a result, or with no body");
        return kernel;
    }

    /** Requests about inlining are dropped: unoptimised modules forbid it for every function. */
    private FunctionSyntax translate(
            String name, boolean isKernel, Map<String, Metadata> attachments) {
        List<Instruction> body = declared.body(function);
        var formals = new ArrayList<Formal>();
        for (Instruction parameter : parameters(body)) formals.add(parameter(parameter, isKernel));
        split(body);
        if (!blocks.isEmpty()) target(blocks.keySet().iterator().next(), function);
        // Following the edges translates each value ahead of its uses, whatever the blocks' order.
        while (!pending.isEmpty()) translate(pending.pop());
        for (Phi phi : phis) connect(phi);
        var labelled = new ArrayList<Labelled>();
        for (Block block : blocks.values()) {
            if (labelled.isEmpty()) block.statements().addAll(0, locals.prologue);
            if (!block.statements().isEmpty())
                labelled.add(new Labelled(block.label(), block.statements()));
        }
        LlvmType result = module.types.of(function.word(1), function);
        Set<String> attributes = isKernel ? Set.of("spir_kernel") : Set.of();
        return new FunctionSyntax(
                name, result, formals, false, attributes, attachments, labelled, function.index());
    }

    private Formal parameter(Instruction in, boolean isKernel) {
        int id = in.word(2);
        var code = new Code(module, in, locals, locals.prologue, Map.of(), false);
        LlvmType type = code.type();
        Name name = locals.name(declared.name(id, ""), in.index());
        if (isKernel && (type instanceof LlvmType.Struct || type instanceof LlvmType.Array)) {
            // In the IR, a kernel's aggregate argument is bytes in memory.
            var copy =
                    new Operand(
                            module.types.pointer(AddressSpace.PRIVATE),
                            new Operand.Variable(name.text()),
                            in.index());
            code.define(code.access("load", List.of(), type, type.alignment(), copy));
            return new Formal(name, copy.type(), type, type.alignment());
        }
        code.define(new Operand(type, new Operand.Variable(name.text()), in.index()));
        if (!declared.decorations.hasAttribute(id, SpvFunctionParameterAttributeByVal))
            return new Formal(name, type, null, 0);
        LlvmType copied = module.types.pointee(in.word(1), in);
        return new Formal(name, type, copied, module.constants.alignment(id, copied, in));
    }

    private void split(List<Instruction> body) {
        Block block = null;
        for (Instruction in : body) {
            if (in.opcode() == SpvOpLabel) {
                block =
                        new Block(
                                new Name("" + in.word(1), true, in.index()),
                                new ArrayList<>(),
                                new ArrayList<>());
                if (blocks.put(in.word(1), block) != null)
                    throw in.malformed("defines %" + in.word(1) + " again");
            }
            if (block != null) block.instructions().add(in);
        }
    }

    private Block block(int id, Instruction user) {
        Block block = blocks.get(id);
        if (block == null)
            throw user.malformed("names %" + id + ", which is no block of its function");
        return block;
    }

    private Name target(int id, Instruction user) {
        Block block = block(id, user);
        if (reached.add(id)) pending.push(block);
        return block.label();
    }

    private void translate(Block block) {
        Map<String, Metadata> location = Map.of();
        List<Statement> out = block.statements();
        for (Instruction in : block.instructions()) {
            var code = new Code(module, in, locals, out, location, mayContract);
            switch (in.opcode()) {
                case SpvOpLine -> location = Map.of("dbg", place(declared, in));
                case SpvOpNoLine -> location = Map.of();
                case SpvOpLoopMerge -> noteLoop(block, in.word(3));
                case SpvOpLoopControlINTEL,
                        SpvOpLabel,
                        SpvOpNop,
                        SpvOpSelectionMerge,
                        SpvOpLifetimeStart,
                        SpvOpLifetimeStop,
                        SpvOpAssumeTrueKHR -> {}
                case SpvOpPhi -> {
                    code.define(
                            code.add(
                                    "phi",
                                    code.type(),
                                    new ArrayList<>(),
                                    new ArrayList<>(),
                                    Map.of()));
                    phis.add(new Phi(in, out.getLast()));
                }
                case SpvOpBranch,
                        SpvOpBranchConditional,
                        SpvOpSwitch,
                        SpvOpReturn,
                        SpvOpReturnValue,
                        SpvOpUnreachable -> {
                    terminate(code, in);
                    return;
                }
                default -> code.define(Operations.perform(code));
            }
        }
        throw block.instructions().getFirst().malformed("starts a block that has no end");
    }

    /** A function's place is that of its first line, if it has any. */
    static Metadata scope(Declarations declared, Instruction function) {
        for (Instruction in : declared.body(function)) {
            if (in.opcode() == SpvOpLine) return place(declared, in);
        }
        return new Metadata.Fields(Map.of());
    }

    /** A node that serves both as a location and as its scope. */
    private static Metadata place(Declarations declared, Instruction line) {
        var name = new Metadata.Text(declared.strings().getOrDefault(line.word(1), ""));
        var file = new Metadata.Fields(Map.of("filename", name));
        return new Metadata.Fields(
                Map.of(
                        "file",
                        file,
                        "scope",
                        new Metadata.Fields(Map.of("file", file)),
                        "line",
                        new Metadata.Text(Integer.toUnsignedString(line.word(2))),
                        "column",
                        new Metadata.Text(Integer.toUnsignedString(line.word(3)))));
    }

    private void noteLoop(Block header, int control) {
        if ((control & (SpvLoopControlUnrollMask | SpvLoopControlDontUnrollMask)) == 0) return;
        String hint =
                (control & SpvLoopControlUnrollMask) != 0
                        ? "llvm.loop.unroll.enable"
                        : "llvm.loop.unroll.disable";
        loopHints.put(
                header.label(),
                new Metadata.Tuple(List.of(new Metadata.Tuple(List.of(new Metadata.Text(hint))))));
    }

    private void terminate(Code code, Instruction in) {
        var operands = new ArrayList<Operand>();
        var labels = new ArrayList<Name>();
        String opcode =
                switch (in.opcode()) {
                    case SpvOpBranch -> {
                        labels.add(target(in.word(1), in));
                        yield "br";
                    }
                    case SpvOpBranchConditional -> {
                        operands.add(code.value(1));
                        labels.addAll(List.of(target(in.word(2), in), target(in.word(3), in)));
                        yield "br";
                    }
                    case SpvOpSwitch -> {
                        Operand selector = code.integer(1);
                        int bits = Types.bits(selector.type());
                        int words = Math.ceilDiv(bits, Integer.SIZE);
                        operands.add(selector);
                        labels.add(target(in.word(2), in));
                        for (int i = 3; i < in.length(); i += words + 1) {
                            operands.add(code.constant(selector.type(), in.number(i, bits)));
                            labels.add(target(in.word(i + words), in));
                        }
                        yield "switch";
                    }
                    case SpvOpUnreachable -> "unreachable";
                    default -> {
                        if (in.opcode() == SpvOpReturnValue) operands.add(code.value(1));
                        yield "ret";
                    }
                };
        // A header has its hint only once it is translated, so this finds the back edges.
        Map<String, Metadata> hints = Map.of();
        for (Name label : labels) {
            if (loopHints.containsKey(label)) hints = Map.of("llvm.loop", loopHints.get(label));
        }
        code.add(opcode, Types.VOID, operands, labels, hints);
    }

    private void connect(Phi phi) {
        Instruction in = phi.in();
        var code = new Code(module, in, locals, locals.prologue, Map.of(), false);
        for (int i = 3; i < in.length(); i += 2) {
            Block source = block(in.word(i + 1), in);
            if (!reached.contains(in.word(i + 1))) continue;
            phi.statement().operands().add(code.typed(code.value(i), phi.statement().type()));
            phi.statement().labels().add(source.label());
        }
    }
}
