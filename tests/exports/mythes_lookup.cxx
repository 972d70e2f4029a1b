// Prints each meaning of each word, as LibreOffice's library reads it: INDEX DATA WORD...
#include <cstdio>
#include <cstring>
#include <mythes.hxx>

int main(int count, char** arguments) {
    MyThes thesaurus(arguments[1], arguments[2]);
    for (int word = 3; word < count; word++) {
        mentry* meanings;
        int found = thesaurus.Lookup(arguments[word], strlen(arguments[word]), &meanings);
        for (int meaning = 0; meaning < found; meaning++) {
            printf("%s", arguments[word]);
            for (int n = 0; n < meanings[meaning].count; n++) printf("|%s", meanings[meaning].psyns[n]);
            printf("\n");
        }
    }
}
