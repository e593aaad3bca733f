package dev.quern.analysis.image;

import dev.quern.abi.SamplerState;
import dev.quern.analysis.BlockOrder;
import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** Lists a kernel's image calls with their operands traced, and reports those that cannot be. */
public final class UseFinder {
    private final Function kernel;
    private final List<Problem> problems;

    public UseFinder(Function kernel, List<Problem> problems) {
        this.kernel = kernel;
        this.problems = problems;
    }

    public List<ImageUse> find() {
        var uses = new ArrayList<ImageUse>();
        for (Block block : BlockOrder.reversePostorder(kernel)) {
            for (Inst inst : block) {
                ImageCall call = ImageCall.of(inst);
                ImageUse use = call == null ? null : trace(call);
                if (use != null) uses.add(use);
            }
        }
        return uses;
    }

    private @Nullable ImageUse trace(ImageCall call) {
        var images = new ArrayList<Integer>();
        for (int operand : call.imageOperands()) {
            if (!(origin(call, operand, "image") instanceof Origin.Argument image)) return null;
            images.add(image.index());
        }
        if (call.samplerOperand() < 0) return new ImageUse(call, images, null);
        Origin sampler = origin(call, call.samplerOperand(), "sampler");
        if (sampler instanceof Origin.Literal literal && !SamplerState.isValid(literal.bits())) {
            report(
                    call,
                    "the sampler of '%s' is %s, which is not a valid set of CLK_ flags"
                            .formatted(call.name(), describe(literal)));
            return null;
        }
        return sampler == null ? null : new ImageUse(call, images, sampler);
    }

    private @Nullable Origin origin(ImageCall call, int operand, String what) {
        List<Origin> origins = OperandTracer.trace(call.inst().operand(operand));
        if (origins.size() == 1) return origins.getFirst();
        String subject = "the %s of '%s' (argument %d)".formatted(what, call.name(), operand + 1);
        if (origins.isEmpty()) {
            report(call, subject + " cannot be traced to a kernel argument or a literal");
        } else {
            String choices = describe(origins.get(0)) + " or " + describe(origins.get(1));
            report(call, subject + " must be known at compile time, but may be " + choices);
        }
        return null;
    }

    private String describe(Origin origin) {
        if (origin instanceof Origin.Argument argument) {
            return "'" + kernel.kernelInfo().parameters().get(argument.index()).name() + "'";
        }
        return "0x" + Integer.toHexString(((Origin.Literal) origin).bits());
    }

    private void report(ImageCall call, String message) {
        problems.add(new Problem(call.inst().location(), message));
    }
}
