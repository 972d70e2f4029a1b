import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.lucene.analysis.*;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.apache.lucene.analysis.pt.PortugueseAnalyzer;
import org.apache.lucene.analysis.pt.PortugueseMinimalStemFilter;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.synonym.*;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.QueryBuilder;

/**
 * Indexes DOCUMENTS, and prints the line numbers that each of QUERIES finds, as Elasticsearch's
 * match query does with the operator AND. Arguments: RULES FILTERS DOCUMENTS QUERIES, where FILTERS
 * is the order of plurals, synonyms, stop and folding, between commas.
 */
public class LuceneSearch {
    static Analyzer analyzer(String filters, SynonymMap rules) {
        return new Analyzer() {
            @Override
            protected TokenStreamComponents createComponents(String field) {
                Tokenizer tokenizer = new StandardTokenizer();
                TokenStream stream = new LowerCaseFilter(tokenizer);
                for (String name : filters.split(",")) {
                    stream = switch (name) {
                        case "plurals" -> new PortugueseMinimalStemFilter(stream);
                        case "stop" -> new StopFilter(stream, PortugueseAnalyzer.getDefaultStopSet());
                        case "folding" -> new ASCIIFoldingFilter(stream);
                        case "synonyms" -> rules == null ? stream : new SynonymGraphFilter(stream, rules, false);
                        default -> stream;
                    };
                }
                return new TokenStreamComponents(tokenizer, stream);
            }
        };
    }

    public static void main(String[] arguments) throws Exception {
        String filters = arguments[1], before = filters.substring(0, filters.indexOf("synonyms"));
        SolrSynonymParser parser = new SolrSynonymParser(true, true, analyzer(before, null));
        try (Reader rules = Files.newBufferedReader(Path.of(arguments[0]))) {
            parser.parse(rules);
        }
        ByteBuffersDirectory directory = new ByteBuffersDirectory();
        IndexWriterConfig config = new IndexWriterConfig(analyzer(filters, null));
        List<String> texts = Files.readAllLines(Path.of(arguments[2]));
        try (IndexWriter writer = new IndexWriter(directory, config.setRAMBufferSizeMB(500))) {
            for (String text : texts) {
                writer.addDocument(List.of(new TextField("text", text, Field.Store.NO)));
            }
        }
        IndexSearcher searcher = new IndexSearcher(DirectoryReader.open(directory));
        QueryBuilder builder = new QueryBuilder(analyzer(filters, parser.build()));
        builder.setAutoGenerateMultiTermSynonymsPhraseQuery(true);
        StringBuilder out = new StringBuilder();
        for (String text : Files.readAllLines(Path.of(arguments[3]))) {
            try {
                Query query = builder.createBooleanQuery("text", text, BooleanClause.Occur.MUST);
                int count = query == null ? 0 : searcher.count(query);
                if (count > 0) {
                    for (ScoreDoc hit : searcher.search(query, count).scoreDocs) {
                        out.append(hit.doc).append(' ');
                    }
                }
            } catch (RuntimeException error) {
                System.err.println(text + ": " + error);
            }
            out.append('\n');
        }
        System.out.print(out);
    }
}
