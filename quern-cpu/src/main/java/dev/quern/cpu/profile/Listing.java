package dev.quern.cpu.profile;

import dev.quern.cpu.jit.InstructionDecoder;
import dev.quern.cpu.jit.Llvm;
import dev.quern.cpu.jit.MachineCode;
import dev.quern.cpu.profile.ElfObject.Symbol;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The instructions of one linked object, each with its source line and its samples. */
public final class Listing {
    private static final Pattern CALL = Pattern.compile("(callq|blr?) .*");
    private static final Pattern NO_FALL_THROUGH = Pattern.compile("(jmpq?|retq?|ud2|br?)( .*)?");
    private static final Pattern RELATIVE =
            Pattern.compile(
                    Llvm.IS_ARM
                            ? "((?:bl?|b\\.\\w+|[ct]bn?z .*,) )#(-?\\d+)"
                            : "((?:j\\w+|callq) )(-?\\d+)");

    /** A block led to a join if it has at least the join's samples, divided by this. */
    private static final int LEAST_WARMTH = 20;

    private record Row(Symbol function, int address, String text, @Nullable SourceLine line) {}

    private final List<Row> rows = new ArrayList<>();
    private final Set<Integer> targets = new HashSet<>();
    private final Map<Integer, String> names = new HashMap<>();
    private final Sampler.Region region;

    /**
     * {@code kernel} is the line of the function named {@code entry}, which has none of its own.
     */
    public Listing(byte[] bytes, MachineCode code, SourceLine kernel, String entry, Llvm llvm) {
        var object = new ElfObject(bytes);
        long base = object.addressIn(code);
        NavigableMap<Integer, SourceLine> lines = LineTable.of(object);
        region = new Sampler.Region(base, object.functions().getLast().end());
        for (Symbol fn : object.functions()) {
            names.put(fn.start(), fn.sourceName());
            if (fn.name().equals(entry)) lines.put(fn.start(), kernel);
        }
        try (var decoder = new InstructionDecoder(llvm)) {
            for (Symbol fn : object.functions())
                add(fn, lines.subMap(fn.start(), true, fn.end(), false), base, decoder);
        }
    }

    private void add(
            Symbol fn,
            NavigableMap<Integer, SourceLine> lines,
            long base,
            InstructionDecoder decoder) {
        SourceLine line = lines.isEmpty() ? null : lines.get(lines.firstKey());
        for (int at = fn.start(); at < fn.end(); ) {
            InstructionDecoder.Decoded decoded = decoder.decode(base + at, base + fn.end());
            int next = at + decoded.size();
            line = lines.getOrDefault(at, line);
            rows.add(
                    new Row(fn, at, withTarget(decoded.text(), Llvm.IS_ARM ? at : next, fn), line));
            if (line == null) region.markBuiltin(at);
            else if (CALL.matcher(decoded.text()).matches() && next < fn.end())
                region.markReturn(next);
            at = next;
        }
    }

    /** Notes where a branch leads, and names that in place of its distance from {@code origin}. */
    private String withTarget(String text, int origin, Symbol fn) {
        Matcher branch = RELATIVE.matcher(text);
        if (!branch.matches()) return text;
        int target = origin + Integer.parseInt(Objects.requireNonNull(branch.group(2)));
        if (target < fn.start() || target >= fn.end())
            return branch.group(1) + names.getOrDefault(target, "(another part of the kernel)");
        targets.add(target);
        return branch.group(1) + "0x" + Integer.toHexString(target - fn.start());
    }

    /** What the sampler is to watch. */
    public Sampler.Region region() {
        return region;
    }

    /**
     * With the samples so far. An interrupt waits for the instruction that holds the processor up,
     * and so reports the one after it.
     */
    public List<Instruction> instructions() {
        var samples = new long[rows.size()];
        long inBlock = 0;
        for (int i = 0; i < samples.length; i++) {
            Row row = rows.get(i);
            long taken = region.samples(row.address());
            boolean follows =
                    row.address() != row.function().start()
                            && !NO_FALL_THROUGH.matcher(rows.get(i - 1).text()).matches();
            boolean isJoin = targets.contains(row.address());
            if (follows && isJoin && !CALL.matcher(rows.get(i - 1).text()).matches())
                follows = LEAST_WARMTH * inBlock >= taken;
            samples[follows ? i - 1 : i] += taken;
            inBlock = (follows && !isJoin ? inBlock : 0) + taken;
        }
        var instructions = new ArrayList<Instruction>();
        for (Row row : rows) {
            Symbol fn = row.function();
            instructions.add(
                    new Instruction(
                            fn.sourceName(),
                            row.address() - fn.start(),
                            row.text(),
                            row.line(),
                            samples[instructions.size()]));
        }
        return instructions;
    }
}
