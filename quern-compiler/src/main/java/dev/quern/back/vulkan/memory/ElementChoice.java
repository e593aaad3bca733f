package dev.quern.back.vulkan.memory;

import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderMemory;
import dev.quern.ir.Type;

import java.util.List;

/** Picks the element type of local or private memory, to suit all the accesses of it. */
final class ElementChoice {
    private static final int WORD = Integer.BYTES;

    private ElementChoice() {}

    static void choose(Shader shader, ShaderMemory memory, List<Site> sites) {
        Type first = sites.getFirst().type();
        boolean isWholeVector = first.isVector() && first.lanes() != 3 && first.bits() >= 32;
        int narrowest = Long.BYTES;
        for (Site site : sites) {
            isWholeVector &= site.type().equals(first) && site.alignment() >= site.size();
            narrowest = Math.min(narrowest, site.unit());
        }
        if (isWholeVector) {
            memory.setElement(first, Lanes.bytes(first));
            return;
        }
        int size = memory.isPrivate() ? forPrivate(sites, narrowest) : forShared(sites, narrowest);
        if (!shader.isNative(Type.integer(8 * size))) size = WORD;
        boolean isFloat = size >= WORD;
        for (Site site : sites) {
            isFloat &=
                    site.type().isFloat()
                            && site.type().bits() == 8 * size
                            && site.unit() == size
                            && !site.isAtomic();
        }
        memory.setElement(
                isFloat ? first.element() : Type.integer(8 * size), Math.min(size, narrowest));
    }

    /** Part of a word is cheap to change when no one else sees it. */
    private static int forPrivate(List<Site> sites, int narrowest) {
        for (Site site : sites) {
            if (site.unit() != narrowest) return WORD;
        }
        return narrowest;
    }

    /** Storing part of an element takes atomics, so elements are as narrow as atomics allow. */
    private static int forShared(List<Site> sites, int narrowest) {
        int size = narrowest;
        for (Site site : sites) {
            if (site.isAtomic()) size = Math.max(size, Math.max(WORD, site.size()));
        }
        return size;
    }
}
