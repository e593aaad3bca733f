package dev.quern.back.vulkan.proof;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Address;
import dev.quern.analysis.CallGraph;
import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderArgument;
import dev.quern.back.vulkan.proof.LaunchRanges.ArgumentWord;
import dev.quern.ir.Builder;
import dev.quern.ir.Cloner;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Value;
import dev.quern.transform.Pass;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Marks the accesses that are in bounds and aligned, in any launch or in the one that a {@link
 * LaunchProof} is for, and drops the guards of offsets that cannot overflow. It also finds whether
 * the buffers are apart. No later pass may move an access.
 */
public record ProveAccesses(Shader shader, @Nullable LaunchProof proof) implements Pass {
    @Override
    public boolean run(Module module) {
        if (proof == null) return false;
        if (!proof.trustsLoops()) shader.keepClamps();
        Function kernel = shader.entryPoints().getFirst().function();
        Map<String, ArgumentWord> words = argumentWords(kernel);
        // What holds in any launch is proved once, and the rest again for each.
        List<Inst> variables = claimsOf(kernel);
        variables.removeIf(claim -> !isInVariable(claim));
        apply(variables, prover(kernel, words).prove(variables, LaunchFacts.NONE));

        List<Inst> claims = claimsOf(kernel);
        boolean hasBuffers =
                kernel.params().stream().filter(ProveAccesses::isUsedBuffer).count() > 1;
        // Later steps change the kernel, and later launches are judged by this state of it.
        Function copy = claims.isEmpty() ? null : Cloner.extractKernel(kernel);
        var prover =
                copy == null
                        ? new OpenClaims(null, List.of(), hasBuffers)
                        : new OpenClaims(prover(copy, words), claimsOf(copy), hasBuffers);
        BitSet proven = proof.make(prover, claims.size());
        apply(claims, proven);
        if (proven.get(claims.size())) shader.entryPoints().getFirst().setBuffersApart();
        return true;
    }

    /** Instructions, and after them the claim that no two arguments share a buffer. */
    private record OpenClaims(@Nullable Claims prover, List<Inst> claims, boolean hasBuffers)
            implements LaunchProof.Prover {
        @Override
        public LaunchProof.Finding prove(LaunchFacts launch) {
            var holding = new BitSet();
            var read = new ArrayList<Premises.Premise>();
            if (prover != null) {
                holding = prover.prove(claims, launch);
                read.addAll(prover.premises().list());
            }
            if (hasBuffers) {
                long sharing = launch.get(LaunchFacts.Kind.SHARING, 0, 0);
                read.add(new Premises.Premise(LaunchFacts.Kind.SHARING, 0, 0, sharing));
                holding.set(claims.size(), sharing == 0);
            }
            return new LaunchProof.Finding(holding, new Premises(read));
        }
    }

    private static boolean isUsedBuffer(Param param) {
        AddressSpace space = Address.spaceOf(param);
        return param.useCount() > 0
                && (space == AddressSpace.GLOBAL || space == AddressSpace.CONSTANT);
    }

    private static List<Function> functionsOf(Function kernel) {
        List<Function> functions = CallGraph.calleesFirst(List.of(kernel));
        functions.removeIf(Function::isDeclaration);
        return functions;
    }

    private static Claims prover(Function kernel, Map<String, ArgumentWord> words) {
        return new Claims(new LaunchRanges(kernel, functionsOf(kernel), words));
    }

    /** What is left to prove, in an order that a copy shares. Without checks, only clamps go. */
    private List<Inst> claimsOf(Function kernel) {
        var claims = new ArrayList<Inst>();
        for (Function fn : functionsOf(kernel)) {
            for (Inst inst : fn.instructions()) {
                boolean isOpen =
                        inst.is(Op.SCALE) || (Claims.isAccess(inst) && !inst.has(Flags.PROVEN));
                if (isOpen && (shader.boundsChecks() != null || isInVariable(inst)))
                    claims.add(inst);
            }
        }
        return claims;
    }

    private static boolean isInVariable(Inst claim) {
        Value root = Address.of(claim.operand(0)).root();
        AddressSpace space = Address.spaceOf(root);
        return space == AddressSpace.PRIVATE
                || space == AddressSpace.LOCAL
                || root instanceof Global;
    }

    private static void apply(List<Inst> claims, BitSet proven) {
        for (int i = 0; i < claims.size(); i++) {
            if (!proven.get(i)) continue;
            Inst claim = claims.get(i);
            if (claim.is(Op.SCALE))
                claim.replaceWith(Builder.before(claim).op(Op.MUL, claim.operands()));
            else claim.setFlags(claim.flags() | Flags.PROVEN);
        }
    }

    /** The words that lie wholly within one argument. */
    private Map<String, ArgumentWord> argumentWords(Function kernel) {
        var words = new HashMap<String, ArgumentWord>();
        for (Inst call : CallGraph.calls(kernel)) {
            if (!(shader.intrinsicOf(call) instanceof Intrinsic.Word word)) continue;
            for (var entry : shader.entryPoints().getFirst().arguments().entrySet()) {
                if (!(entry.getValue() instanceof ShaderArgument.ByValue value)) continue;
                int offset = Integer.BYTES * word.index() - value.offset();
                if (value.holder() == word.value()
                        && offset >= 0
                        && offset + Integer.BYTES <= value.size())
                    words.put(call.callee().name(), wordOf(entry.getKey(), offset));
            }
        }
        return words;
    }

    private ArgumentWord wordOf(int ordinal, int offset) {
        BoundsChecks checks = shader.boundsChecks();
        for (int pointer = 0; checks != null && pointer < ordinal; pointer++) {
            BoundsChecks.Extent extent = checks.extent(pointer);
            if (extent != null && Objects.equals(extent.start(), ordinal))
                return new ArgumentWord(LaunchFacts.Kind.START, pointer, 0);
        }
        return new ArgumentWord(LaunchFacts.Kind.WORD, ordinal, offset);
    }
}
