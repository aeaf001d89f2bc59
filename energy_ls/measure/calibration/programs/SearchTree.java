/** Builds a binary search tree of the same keys each time, and measures its height. */
final class SearchTree extends Case {
    void run() {
        Node root = null;
        for (int i = 1; i <= 300; i++) root = insert(root, i * i * 7919 % 1009);
        result = height(root);
    }

    private static Node insert(Node node, int key) {
        if (node == null) return new Node(key);
        if (key < node.key) node.left = insert(node.left, key);
        else node.right = insert(node.right, key);
        return node;
    }

    private static int height(Node node) {
        return node == null ? 0 : 1 + Math.max(height(node.left), height(node.right));
    }

    static final class Node {
        final int key;
        Node left, right;

        Node(int key) { this.key = key; }
    }
}
