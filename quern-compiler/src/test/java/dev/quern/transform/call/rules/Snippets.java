package dev.quern.transform.call.rules;

import dev.quern.builtin.Mangler;
import dev.quern.builtin.library.Library;
import dev.quern.compiler.Compiler;
import dev.quern.eval.Evaluator;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Value;
import dev.quern.options.Features;
import dev.quern.transform.PassDriver;
import dev.quern.transform.pipeline.Pipeline;

import java.util.Arrays;
import java.util.stream.Collectors;

/**
 * Compiles an expression in x, y and z of some type and the int n, and shows or runs the result.
 */
final class Snippets {
    static final Library LIBRARY = new Library(Features.ALL);

    private Snippets() {}

    static Module compile(String type, String expression, String options) {
        String source =
                """
                #pragma OPENCL EXTENSION cl_khr_fp16 : enable
                typedef %s T;
                T f(T x, T y, T z, int n) { T c; int i; return %s; }
                kernel void k(global T *p) { *p = f(*p, *p, *p, 0); }
                """
                        .formatted(type, expression);
        Module module = new Compiler(Features.ALL).compile(source, options).module();
        module.remove(module.function("k"));
        return module;
    }

    static Module simplify(String type, String expression, String options) {
        Module module = compile(type, expression, options);
        new PassDriver().run(Pipeline.beforeLinking(LIBRARY), module);
        return module;
    }

    static Value result(Module module) {
        return module.function("f").blocks().getLast().terminator().operand(0);
    }

    /** The returned value as a term, such as {@code fmul(x, x)}. */
    static String show(Value value) {
        if (value instanceof Param param) return param.name();
        if (value instanceof Constant constant) {
            var scalar = (Constant.Scalar) constant.lane(0);
            String number =
                    value.type().isFloat() ? "" + (float) scalar.real() : "" + scalar.signed();
            return number.replaceFirst("\\.0$", "");
        }
        var inst = (Inst) value;
        if (inst.op() == Op.ALLOCA) return "&";
        String name =
                inst.op() == Op.CALL ? Mangler.baseName(inst.callee().name()) : inst.op().text();
        return Arrays.stream(inst.operands())
                .map(Snippets::show)
                .collect(Collectors.joining(", ", name.replace("llvm.", "") + "(", ")"));
    }

    /** Links a module, and gives its function on the interpreter. */
    static Runner runner(Module module) {
        LIBRARY.link(module);
        Function f = module.function("f");
        return new Runner(f, new Evaluator(f, true));
    }

    record Runner(Function function, Evaluator evaluator) {
        double at(double x, double y, double z, int n) {
            var type = function.returnType();
            var arguments =
                    Arrays.asList(
                            Constant.real(type, x),
                            Constant.real(type, y),
                            Constant.real(type, z),
                            Constant.i32(n));
            return ((Constant.Scalar) evaluator.call(arguments).lane(0)).real();
        }
    }
}
