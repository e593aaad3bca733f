package dev.quern.vulkan;

import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.vulkan.driver.Commands;
import dev.quern.vulkan.driver.HostBlock;
import dev.quern.vulkan.lower.ControlBlock;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** The host's side of the {@link ControlBlock} of one slice of a launch. */
record Control(MemorySegment words) {
    /** A fresh one, with room for so many notes of tolerated reads. */
    static HostBlock borrow(Commands commands, int notes) {
        HostBlock block = commands.borrow(ControlBlock.SIZE + (long) Long.BYTES * notes);
        block.memory().fill((byte) 0).set(ValueLayout.JAVA_INT, ControlBlock.SIXTEEN, 16);
        return block;
    }

    void allow(int units) {
        words.set(ValueLayout.JAVA_INT, ControlBlock.ALLOWANCE, units);
    }

    /** Most drivers let a running dispatch see this. */
    void cancel() {
        words.set(ValueLayout.JAVA_INT, ControlBlock.CANCELLED, 1);
    }

    boolean wasCancelled() {
        return isSet(ControlBlock.CANCELLED);
    }

    /** Whether the words start with the record that {@link BoundsChecks} describes. */
    boolean hasFault() {
        return isSet(BoundsChecks.SITE);
    }

    /** Whether the kernel has found that the driver cut a loop short. */
    boolean wasCapped() {
        return isSet(ControlBlock.CAPPED);
    }

    /** The note of a tolerated read, or 0. */
    long note(int index) {
        return words.get(ValueLayout.JAVA_LONG, ControlBlock.SIZE + (long) Long.BYTES * index);
    }

    private boolean isSet(int offset) {
        return words.get(ValueLayout.JAVA_INT, offset) != 0;
    }
}
