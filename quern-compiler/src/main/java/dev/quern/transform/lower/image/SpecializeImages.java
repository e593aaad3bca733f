package dev.quern.transform.lower.image;

import dev.quern.abi.ImageField;
import dev.quern.analysis.CallGraph;
import dev.quern.ir.Builder;
import dev.quern.ir.Cloner;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.Pass;
import dev.quern.transform.PassDriver;
import dev.quern.transform.Repeat;
import dev.quern.transform.call.Inlining;
import dev.quern.transform.flow.SimplifyCfg;
import dev.quern.transform.memory.PromoteLocals;
import dev.quern.transform.scalar.NumberValues;
import dev.quern.transform.scalar.Simplify;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Inlines the library's image functions into kernels, for known formats and samplers.
 *
 * <p>Most of those functions are switches over formats and modes. The ordinary inliner works
 * bottom-up, and would copy every case into every read before any could be folded. This one works
 * down from the kernel: it folds a copy of each callee for the constants that a call passes, so it
 * never enters a dead case, and calls that pass the same constants share the copy.
 */
public final class SpecializeImages implements Pass {
    /** The codes of an image's channel order and type. */
    public record Format(int order, int type) {}

    /** Stands for an argument of which nothing is known. */
    private static final Object UNKNOWN = "unknown";

    private final Map<Integer, Format> formats;

    /** Takes the formats of a kernel's images, by the positions of their parameters. */
    public SpecializeImages(Map<Integer, Format> formats) {
        this.formats = Map.copyOf(formats);
    }

    @Override
    public boolean run(Module module) {
        return run(module, new PassDriver());
    }

    @Override
    public boolean run(Module module, PassDriver driver) {
        var copies = new Copies(driver);
        boolean changed = false;
        for (Function kernel : module.kernels()) {
            changed |= bindFormats(kernel, formats);
            List<Inst> calls = CallGraph.calls(kernel);
            calls.removeIf(call -> !isLibraryCall(call) || !takesImage(call));
            changed |= copies.inline(calls, formats);
        }
        return changed;
    }

    private static boolean isLibraryCall(Inst call) {
        return call.callee().has(Function.Trait.LIBRARY) && !call.callee().isDeclaration();
    }

    private static boolean takesImage(Inst call) {
        for (Value operand : call.operands()) {
            if (operand.type() instanceof Type.Image) return true;
        }
        return false;
    }

    private static boolean bindFormats(Function fn, Map<Integer, Format> formats) {
        boolean changed = false;
        for (Param param : fn.params()) {
            Format format = formats.get(param.index());
            if (format == null) continue;
            for (Inst user : List.copyOf(param.users())) {
                if (user.op() != Op.IMAGE_INFO) continue;
                var field = ImageField.numbered((int) ((Constant.Scalar) user.operand(1)).bits());
                if (!field.isFormat()) continue;
                boolean isOrder = field == ImageField.CHANNEL_ORDER;
                user.replaceWith(Constant.i32(isOrder ? format.order : format.type));
                changed = true;
            }
        }
        return changed;
    }

    /** The folded copies, by their original followed by what is known of each argument. */
    private static final class Copies {
        private final PassDriver driver;
        private final FunctionPass fold = new Repeat(1, new PromoteLocals(), new Simplify());
        private final FunctionPass tidy =
                new Repeat(1, new Simplify(), new SimplifyCfg(), new NumberValues());
        private final Map<List<Object>, Function> made = new HashMap<>();

        Copies(PassDriver driver) {
            this.driver = driver;
        }

        boolean inline(List<Inst> calls, Map<Integer, Format> formats) {
            for (Inst call : calls) call.setCallee(copyFor(call, formats));
            for (Inst call : calls.reversed()) Inlining.inline(call);
            return !calls.isEmpty();
        }

        private Function copyFor(Inst call, Map<Integer, Format> formats) {
            var key = new ArrayList<Object>(List.of(call.callee()));
            for (Value argument : call.operands()) key.add(factOf(argument, formats));
            Function copy = made.get(key);
            if (copy == null) {
                copy = specialize(call.callee(), key.subList(1, key.size()));
                made.put(key, copy);
            }
            return copy;
        }

        /** A format, an integer constant, a sampler's bits, or {@link #UNKNOWN}. */
        private static Object factOf(Value argument, Map<Integer, Format> formats) {
            if (argument instanceof Param param && formats.containsKey(param.index())) {
                return formats.get(param.index());
            }
            Value value = argument.is(Op.MAKE_SAMPLER) ? ((Inst) argument).operand(0) : argument;
            return value instanceof Constant.Scalar && value.type().isInteger() ? value : UNKNOWN;
        }

        private Function specialize(Function original, List<Object> facts) {
            Module module = original.module();
            Function copy = Cloner.declareLike(original, module, module.freeName(original.name()));
            new Cloner(copy).copyBody(original);
            var formats = new HashMap<Integer, Format>();
            for (Param param : copy.params()) {
                Object fact = facts.get(param.index());
                if (fact instanceof Format format) formats.put(param.index(), format);
                if (fact instanceof Constant constant) bind(param, constant, copy);
            }
            bindFormats(copy, formats);
            // Calls that have only constants go first: their results decide the other calls.
            do {
                driver.run(fold, copy);
            } while (inline(calls(copy, true), formats));
            if (inline(calls(copy, false), formats)) driver.run(tidy, copy);
            return copy;
        }

        private static void bind(Param param, Constant constant, Function fn) {
            Builder b = Builder.before(fn.entry().afterPhis());
            boolean isSampler = param.type().equals(Type.Handle.SAMPLER);
            param.replaceUsesWith(
                    isSampler ? b.emit(Op.MAKE_SAMPLER, param.type(), constant) : constant);
        }

        private static List<Inst> calls(Function fn, boolean constantOnly) {
            var calls = new ArrayList<Inst>();
            for (Inst call : CallGraph.calls(fn)) {
                boolean wanted = isLibraryCall(call);
                for (Value operand : call.operands()) {
                    wanted &= !constantOnly || operand instanceof Constant;
                }
                if (wanted) calls.add(call);
            }
            return calls;
        }
    }
}
