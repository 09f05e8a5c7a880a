/* Does not compile, to show how a sample is excluded. */
int main(void) {
    return total;
}
