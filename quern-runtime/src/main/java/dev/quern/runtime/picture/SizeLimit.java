package dev.quern.runtime.picture;

/** Refuses a file by the sizes in its headers, before memory is spent on its pages. */
final class SizeLimit {
    /** A picture's texels take up to 16 bytes each, and an image must stay under 2 GiB. */
    private static final long MAX_PIXELS = (1L << 27) - 1;

    private final int longestSide;
    private long pixels;

    SizeLimit(int longestSide) {
        this.longestSide = longestSide;
    }

    /** Counts one more page. */
    void admit(long width, long height) throws PictureException {
        pixels += width * height;
        if (Math.max(width, height) <= longestSide && pixels <= MAX_PIXELS) return;
        throw new PictureException(
                "is %sx%s, but a picture may have %s pixels a side, and %s in all its pages"
                        .formatted(width, height, longestSide, MAX_PIXELS));
    }
}
