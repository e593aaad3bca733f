package dev.quern.driver.record;

import dev.quern.driver.abi.HostStreams;
import dev.quern.runtime.core.Binary;
import dev.quern.runtime.core.KernelArgument;
import dev.quern.runtime.core.LaunchState;
import dev.quern.runtime.core.MemoryView;
import dev.quern.runtime.core.PacketPipe;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.NdRange;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Saves one launch of a kernel. Of several processes, the first to get that far does. */
public final class Capture {
    private final String kernel;
    private final long wanted;
    private final Path folder;
    private final AtomicLong launches = new AtomicLong();

    /** {@code wanted} counts this process's launches of the kernel from 1, as they run. */
    public Capture(String kernel, long wanted, Path folder) {
        this.kernel = kernel;
        this.wanted = wanted;
        this.folder = folder;
    }

    public boolean awaits(String name) {
        return kernel.equals(name) && launches.get() < wanted;
    }

    /** Runs a launch, and saves it if it is the one. A failure to save is not the launch's. */
    public void around(
            LaunchState state, String device, SavedLaunch.@Nullable Text text, Runnable launch) {
        boolean isWanted = launches.incrementAndGet() == wanted && claim();
        MemoryBlocks memory = isWanted ? saveInputs(state, device, text) : null;
        if (memory == null) {
            launch.run();
            return;
        }
        try {
            launch.run();
        } catch (CodedException e) {
            saveOutcome(state, memory, e.getMessage());
            throw e;
        }
        saveOutcome(state, memory, null);
    }

    private boolean claim() {
        try {
            Files.createDirectory(folder);
            return true;
        } catch (FileAlreadyExistsException _) {
            return false;
        } catch (IOException e) {
            HostStreams.say("cannot capture kernel '" + kernel + "': " + e);
            return false;
        }
    }

    /** Null if the launch cannot be saved. */
    private @Nullable MemoryBlocks saveInputs(
            LaunchState state, String device, SavedLaunch.@Nullable Text text) {
        try {
            if (state.mayFollowPointers())
                throw new CodedException(
                        "it may follow pointers in shared virtual memory, or use their addresses");
            var memory = new MemoryBlocks(state);
            var arguments = new ArrayList<SavedLaunch.Value>();
            for (int i = 0; i < state.arguments().size(); i++)
                arguments.add(value(state, i, memory));
            Binary binary = state.binary();
            Files.write(folder.resolve(SavedLaunch.BINARY), binary.save());
            memory.save(folder, false);
            NdRange range = state.range();
            new SavedLaunch(
                            device,
                            text,
                            binary != state.kernel().program().binary(),
                            sizes(range, range::global),
                            range.hasLocal() ? sizes(range, range::local) : List.of(),
                            sizes(range, range::offset),
                            arguments)
                    .write(folder);
            return memory;
        } catch (CodedException | IOException e) {
            refuse(e);
            return null;
        }
    }

    private static List<Long> sizes(NdRange range, IntFunction<Long> size) {
        return IntStream.range(0, range.dimensions()).mapToObj(size).toList();
    }

    private static SavedLaunch.Value value(LaunchState state, int index, MemoryBlocks memory) {
        return switch (state.arguments().get(index)) {
            case MemoryView _, KernelArgument.Shared _ -> memory.place(index);
            case KernelArgument.Image image ->
                    SavedLaunch.Image.of(memory.place(index), image.descriptor());
            case KernelArgument.Plain(Argument.Bytes value) -> new SavedLaunch.Bytes(value.bytes());
            case KernelArgument.Plain(Argument.LocalMemory local) ->
                    new SavedLaunch.Local(local.size());
            case KernelArgument.Plain(Argument.Sampler sampler) ->
                    new SavedLaunch.Sampler(sampler.bits());
            case KernelArgument.Plain _ -> new SavedLaunch.Null();
            case PacketPipe _ ->
                    throw new CodedException(
                            "its argument '"
                                    + state.kernel().info().parameters().get(index).name()
                                    + "' is a pipe");
        };
    }

    private void saveOutcome(LaunchState state, MemoryBlocks memory, @Nullable String failure) {
        try {
            if (failure == null) memory.save(folder, true);
            new SavedLaunch.Outcome(failure, state.hasReadOutOfBounds()).write(folder);
        } catch (CodedException | IOException e) {
            refuse(e);
        }
    }

    private void refuse(Exception reason) {
        String message = reason instanceof CodedException ? reason.getMessage() : reason.toString();
        try {
            Files.writeString(folder.resolve(SavedLaunch.REFUSAL), String.valueOf(message));
        } catch (IOException _) {
            HostStreams.say("cannot capture kernel '" + kernel + "': " + message);
        }
    }
}
