package dev.quern.runtime.core;

import dev.quern.ir.Global;
import dev.quern.runtime.spi.Storage;
import dev.quern.transform.lower.printf.PrintfTable;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/**
 * Where a program's printf calls leave their records. Each launch has a buffer to itself, and gives
 * it back, all zero, for later ones.
 */
final class PrintfBuffers {
    private final OpenDevice device;
    private final PrintfTable table;
    private final List<Storage> all = new ArrayList<>();
    private final Deque<Storage> idle = new ArrayDeque<>();

    PrintfBuffers(OpenDevice device, PrintfTable table) {
        this.device = device;
        this.table = table;
    }

    Global variable() {
        return table.buffer();
    }

    synchronized Storage borrow() {
        if (!idle.isEmpty()) return idle.pop();
        all.add(device.allocate(variable().size()));
        return all.getLast();
    }

    /** Takes back a buffer that no kernel has written. */
    synchronized void giveBack(Storage storage) {
        idle.push(storage);
    }

    /** Takes back a buffer, and passes on its text if it has any. */
    void drain(Storage storage, Consumer<String> output) {
        var count = new int[1];
        storage.read(0, MemorySegment.ofArray(count));
        long reserved = Integer.toUnsignedLong(count[0]) * Integer.BYTES;
        if (reserved == 0) {
            giveBack(storage);
            return;
        }
        var records = new byte[(int) Math.min(reserved, storage.size() - Integer.BYTES)];
        storage.read(Integer.BYTES, MemorySegment.ofArray(records));
        storage.fill(0, (long) Integer.BYTES + records.length, MemorySegment.ofArray(new int[1]));
        giveBack(storage);
        String text = table.render(records);
        if (reserved > records.length) {
            text +=
                    "%s[printf output is cut short: it needs %s bytes, and the buffer has %s]\n"
                            .formatted(text.endsWith("\n") ? "" : "\n", reserved, storage.size());
        }
        output.accept(text);
    }

    synchronized void free() {
        for (Storage storage : all) storage.free();
    }
}
