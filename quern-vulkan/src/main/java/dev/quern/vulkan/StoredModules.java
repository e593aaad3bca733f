package dev.quern.vulkan;

import dev.quern.back.vulkan.proof.LaunchFacts;
import dev.quern.back.vulkan.proof.Premises;
import dev.quern.runtime.spi.CodeCache;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The modules of one variant in the cache. Each is named by its contents, and an index lists the
 * premises under which each has been found safe. The proof itself is not kept, so a module serves
 * no launch but those.
 */
final class StoredModules {
    private static final int MOST_INDEXED = 32;

    /** Each is a write to the disk, which launches whose facts keep changing would never repay. */
    private static final int MOST_ADDED = 8;

    /** A key is in hexadecimal. */
    private record Row(Premises premises, String key) {}

    private final CodeCache cache;

    /** Null if nothing is kept. */
    private final CodeCache.@Nullable Place index;

    private final Function<ModuleCode, KernelModule> loader;

    // This object guards the rest.

    /** The newest first. */
    private final List<Row> rows = new ArrayList<>();

    private final Map<String, KernelModule> loaded = new HashMap<>();
    private int added;

    StoredModules(
            CodeCache cache,
            CodeCache.@Nullable Place index,
            Function<ModuleCode, KernelModule> loader) {
        this.cache = cache;
        this.index = index;
        this.loader = loader;
        byte[] entry = index == null ? null : index.find();
        if (entry == null) return;
        var reader = new ModuleFormat.Reader(entry);
        rows.addAll(reader.list(() -> new Row(reader.premises(), reader.text())));
    }

    /** A module whose premises hold for a launch, or null. */
    synchronized Versions.@Nullable Choice find(LaunchFacts launch) {
        for (var each = rows.iterator(); each.hasNext(); ) {
            Row row = each.next();
            if (!row.premises.holdFor(launch)) continue;
            KernelModule module = read(row.key);
            if (module != null) return new Versions.Choice(row.premises, module);
            each.remove();
        }
        return null;
    }

    /** Null if it is damaged or has been evicted. */
    private @Nullable KernelModule read(String key) {
        KernelModule module = loaded.get(key);
        if (module != null) return module;
        byte[] entry = cache.placeWith(HexFormat.of().parseHex(key)).find();
        return entry == null ? null : load(key, new ModuleFormat.Reader(entry).code());
    }

    private KernelModule load(String key, ModuleCode code) {
        return loaded.computeIfAbsent(key, _ -> loader.apply(code));
    }

    /** Keeps code that was compiled for a launch, and gives its module. */
    synchronized KernelModule add(ModuleCode code) {
        if (index == null) return loader.apply(code);
        byte[] entry = new ModuleFormat.Writer().code(code).toBytes();
        CodeCache.Place place = index.beside(entry);
        place.put(entry);
        return load(HexFormat.of().formatHex(place.key()), code);
    }

    /** Tells later processes that a module from {@link #add} is safe under some premises. */
    synchronized void note(Versions.Choice choice) {
        if (index == null || added == MOST_ADDED) return;
        added++;
        for (Map.Entry<String, KernelModule> each : loaded.entrySet()) {
            if (each.getValue() == choice.module())
                rows.addFirst(new Row(choice.premises(), each.getKey()));
        }
        if (rows.size() > MOST_INDEXED) rows.removeLast();
        var writer = new ModuleFormat.Writer().number(rows.size());
        for (Row row : rows) writer.premises(row.premises).text(row.key);
        index.put(writer.toBytes());
    }

    /** The module for any launch, from the disk or else from {@code compile}. */
    KernelModule general(Supplier<ModuleCode> compile) {
        if (index == null) return loader.apply(compile.get());
        byte[] entry =
                index.beside(new byte[0])
                        .get(() -> new ModuleFormat.Writer().code(compile.get()).toBytes());
        return loader.apply(new ModuleFormat.Reader(entry).code());
    }
}
