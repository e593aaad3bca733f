package dev.quern.driver.record;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.quern.runtime.core.Allocation;
import dev.quern.runtime.core.KernelArgument;
import dev.quern.runtime.core.LaunchState;
import dev.quern.runtime.core.MemoryView;
import dev.quern.runtime.core.PacketPipe;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The memory of a launch's arguments, as blocks that share no byte with each other. */
final class MemoryBlocks {
    private static final long CHUNK = 4 << 20;

    /**
     * An argument's bytes.
     *
     * @param space the allocation that {@code start} counts in; null for the host's addresses,
     *     where separate buffers may overlap
     */
    private record Span(
            int argument,
            MemoryView view,
            @Nullable Allocation space,
            long start,
            boolean mayChange) {
        long end() {
            return start + view.size();
        }
    }

    private final LaunchState launch;
    private final List<List<Span>> blocks = new ArrayList<>();

    MemoryBlocks(LaunchState launch) {
        this.launch = launch;
        var spans = new ArrayList<Span>();
        for (int i = 0; i < launch.arguments().size(); i++) {
            MemoryView view = viewOf(launch.arguments().get(i));
            if (view == null) continue;
            long address = launch.hostAddress(view);
            spans.add(
                    address != 0
                            ? new Span(i, view, null, address, launch.mayWrite(i))
                            : new Span(
                                    i, view, view.allocation(), view.offset(), launch.mayWrite(i)));
        }
        spans.sort(Comparator.comparingLong(Span::start));
        for (Span span : spans) blockFor(span).add(span);
    }

    private static @Nullable MemoryView viewOf(KernelArgument argument) {
        return switch (argument) {
            case MemoryView view -> view;
            case KernelArgument.Image image ->
                    image.texels().slice(0, image.descriptor().byteSize());
            case KernelArgument.Shared(MemoryView region, long offset) ->
                    region.slice(offset, region.size() - offset);
            case KernelArgument.Plain _, PacketPipe _ -> null;
        };
    }

    private List<Span> blockFor(Span span) {
        for (List<Span> block : blocks) {
            if (block.stream()
                    .anyMatch(other -> other.space == span.space && other.end() > span.start))
                return block;
        }
        blocks.add(new ArrayList<>());
        return blocks.getLast();
    }

    /** Where an argument that has memory lies. */
    SavedLaunch.Memory place(int argument) {
        boolean hasLostStart =
                launch.arguments().get(argument) instanceof KernelArgument.Shared pointer
                        && pointer.offset() > 0;
        for (int number = 0; number < blocks.size(); number++) {
            List<Span> block = blocks.get(number);
            for (Span span : block) {
                if (span.argument != argument) continue;
                long start = span.start - block.getFirst().start;
                return new SavedLaunch.Memory(
                        number, start, span.view.size(), span.mayChange, hasLostStart);
            }
        }
        throw new IllegalArgumentException("argument " + argument + " has no memory");
    }

    /** Writes the blocks as they are now: afterwards, only those that may have changed. */
    void save(Path folder, boolean isAfter) throws IOException {
        try (Arena arena = Arena.ofShared()) {
            MemorySegment chunk = arena.allocate(CHUNK);
            for (int number = 0; number < blocks.size(); number++) {
                List<Span> block = blocks.get(number);
                if (!isAfter || block.stream().anyMatch(Span::mayChange))
                    save(block, SavedLaunch.block(folder, number, isAfter), chunk);
            }
        }
    }

    private void save(List<Span> block, Path path, MemorySegment chunk) throws IOException {
        try (FileChannel file = FileChannel.open(path, CREATE_NEW, WRITE)) {
            long at = block.getFirst().start;
            for (Span span : block) {
                while (at < span.end()) {
                    MemorySegment part = chunk.asSlice(0, Math.min(CHUNK, span.end() - at));
                    launch.read(span.view, at - span.start, part);
                    for (ByteBuffer rest = part.asByteBuffer(); rest.hasRemaining(); )
                        file.write(rest);
                    at += part.byteSize();
                }
            }
        }
    }
}
