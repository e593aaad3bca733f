package dev.quern.ir;

/**
 * An array that is a row or a member of something larger. An index can leave it and still be inside
 * the allocation, so only a check of the index itself finds that.
 *
 * @param stride the bytes of an element
 */
public record InnerArray(long length, long stride) {}
