package dev.quern.front.llvm;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.library.Library;
import dev.quern.eval.Interpreter;
import dev.quern.eval.MemoryFault;
import dev.quern.eval.Pointers;
import dev.quern.eval.RegisterCode;
import dev.quern.front.normalize.PointerWidth;
import dev.quern.ir.Cloner;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.TargetException;
import dev.quern.ir.syntax.GlobalSyntax;
import dev.quern.ir.syntax.ModuleSyntax;
import dev.quern.ir.syntax.Operand;
import dev.quern.options.Features;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.transform.scalar.RemoveUnusedSymbols;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Runs the constructors of C++ for OpenCL's program-scope objects at compile time, and takes the
 * results as the variables' initial values. Otherwise a host would have to launch them as a kernel.
 */
final class Constructors {
    static final String LIST = "llvm.global_ctors";

    private static final int MAX_TURNS = 2000;
    private static final long MAX_BYTES = 1 << 26;

    private final Module module;
    private final Features features;
    private final Function constructor;

    private Constructors(Module module, Features features, Function constructor) {
        this.module = module;
        this.features = features;
        this.constructor = constructor;
    }

    static void run(ModuleSyntax syntax, Module module, Features features) {
        var byPriority = new TreeMap<BigInteger, List<Function>>();
        for (GlobalSyntax global : syntax.globals()) {
            if (!global.name().equals(LIST) || global.value() == null) continue;
            for (Operand entry : elements(global.value())) {
                List<Operand> fields = elements(entry);
                Operand.Term named = fields.size() > 1 ? fields.get(1).term() : Operand.Fill.ZERO;
                Function fn =
                        named instanceof Operand.Symbol(String name) ? module.function(name) : null;
                if (fn == null
                        || fn.isDeclaration()
                        || !fn.params().isEmpty()
                        || !(fields.getFirst().term()
                                instanceof Operand.Bits(BigInteger priority))) {
                    throw new BuildException(
                            Diagnostic.error(
                                    syntax.span(entry.offset()), "this names no constructor"));
                }
                byPriority.computeIfAbsent(priority, _ -> new ArrayList<>()).add(fn);
            }
        }
        for (List<Function> constructors : byPriority.values()) {
            for (Function fn : constructors) new Constructors(module, features, fn).run();
        }
        for (List<Function> constructors : byPriority.values()) {
            for (Function fn : constructors) fn.setKernelInfo(null);
        }
        if (!byPriority.isEmpty()) new RemoveUnusedSymbols().run(module);
    }

    private static List<Operand> elements(Operand operand) {
        return operand.term() instanceof Operand.Elements(List<Operand> elements)
                ? elements
                : List.of();
    }

    /**
     * Memory is untyped, so this runs twice with the globals renumbered: the bytes that differ are
     * pointers.
     */
    private void run() {
        List<Global> globals = module.globals();
        Map<Global, MemorySegment> first = evaluate(false);
        Map<Global, MemorySegment> shifted = evaluate(true);
        for (Global global : globals) {
            if (!first.containsKey(global) || !shifted.containsKey(global)) continue;
            byte[] data = first.get(global).toArray(ValueLayout.JAVA_BYTE);
            byte[] other = shifted.get(global).toArray(ValueLayout.JAVA_BYTE);
            var words = ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN);
            var addresses = new ArrayList<Global.Address>();
            for (int i = 0; i < data.length; i++) {
                if (data[i] == other[i]) continue;
                int at = i - Pointers.OFFSET_BITS / Byte.SIZE;
                long pointer = at < 0 || at + Long.BYTES > data.length ? 0 : words.getLong(at);
                int number = Pointers.number(pointer);
                if (number < 1 || number > globals.size())
                    throw failure("keeps an address that is not a variable's");
                addresses.add(
                        new Global.Address(at, globals.get(number - 1), Pointers.offset(pointer)));
                words.putLong(at, 0);
                i = at + Long.BYTES - 1;
            }
            global.initialize(data, addresses);
        }
    }

    /** The bytes of the global variables that the constructor can reach, once it has run. */
    private Map<Global, MemorySegment> evaluate(boolean renumbered) {
        Features host = features.withPointerBits(Long.SIZE);
        Module copy =
                PointerWidth.change(Cloner.extract(module, List.of(constructor)), features, host);
        if (renumbered) {
            List<Global> globals = copy.globals();
            globals.forEach(copy::remove);
            copy.addGlobal(
                    new Global(module.freeName("spacer"), "", AddressSpace.GLOBAL, 1, 1, true));
            globals.forEach(copy::addGlobal);
        }
        new Library(host).link(copy);
        var code =
                new RegisterCode(Objects.requireNonNull(copy.function(constructor.name())), true);
        Map<Global, Integer> numbers = Pointers.numberGlobals(copy);
        var memory = new IdentityHashMap<Global, MemorySegment>();
        long total = code.footprint();
        for (Global global : copy.globals()) total += global.size();
        if (total > MAX_BYTES) throw failure("needs more than " + MAX_BYTES + " bytes");
        for (Global global : copy.globals()) {
            if (global.space() != AddressSpace.GLOBAL) continue;
            MemorySegment data = MemorySegment.ofArray(new byte[(int) global.size()]);
            Pointers.initialize(global, data, numbers);
            memory.put(global, data);
        }
        finish(new Interpreter(code, code.allocate(memory::get), Constructors::soleWorkItem));
        return memory;
    }

    private static long soleWorkItem(Op query, int dimension) {
        return switch (query) {
            case GLOBAL_SIZE, LOCAL_SIZE, ENQUEUED_LOCAL_SIZE, NUM_GROUPS -> 1;
            case WORK_DIM, MAX_SUB_GROUP_SIZE -> 1;
            default -> 0;
        };
    }

    private void finish(Interpreter interpreter) {
        interpreter.start(new long[0]);
        try {
            for (int turn = 0; turn < MAX_TURNS; turn++) {
                Interpreter.Status status = interpreter.resume();
                if (status == Interpreter.Status.FINISHED) return;
                if (status != Interpreter.Status.PAUSED)
                    throw failure("traps, or waits for other work-items");
            }
        } catch (MemoryFault _) {
            throw new TargetException(
                    interpreter.location(),
                    "a constructor of a program-scope object accesses memory out of bounds");
        }
        throw failure("runs for too long");
    }

    private TargetException failure(String problem) {
        return new TargetException(
                constructor.location(), "a constructor of a program-scope object " + problem);
    }
}
