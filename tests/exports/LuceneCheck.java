import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.StopFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.pt.PortugueseAnalyzer;
import org.apache.lucene.analysis.pt.PortugueseMinimalStemFilter;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.analysis.synonym.SynonymGraphFilter;
import org.apache.lucene.analysis.synonym.SynonymMap;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/**
 * Loads RULES as Elasticsearch does, through the filters that come before them, and prints the
 * tokens of each query. Arguments: RULES, then "stop" or "plurals" for those filters, then QUERIES.
 */
public class LuceneCheck {
    static Analyzer analyzer(String before, SynonymMap rules) {
        return new Analyzer() {
            @Override
            protected TokenStreamComponents createComponents(String field) {
                Tokenizer tokenizer = new StandardTokenizer();
                TokenStream stream = new LowerCaseFilter(tokenizer);
                stream = before.equals("stop")
                    ? new StopFilter(stream, PortugueseAnalyzer.getDefaultStopSet())
                    : new PortugueseMinimalStemFilter(stream);
                if (rules != null) {
                    stream = new SynonymGraphFilter(stream, rules, false);
                }
                return new TokenStreamComponents(tokenizer, stream);
            }
        };
    }

    public static void main(String[] arguments) throws Exception {
        SolrSynonymParser parser = new SolrSynonymParser(true, true, analyzer(arguments[1], null));
        try (Reader rules = Files.newBufferedReader(Path.of(arguments[0]))) {
            parser.parse(rules);
        }
        Analyzer searching = analyzer(arguments[1], parser.build());
        for (String query : Files.readAllLines(Path.of(arguments[2]))) {
            List<String> tokens = new ArrayList<>();
            try (TokenStream stream = searching.tokenStream("text", query)) {
                CharTermAttribute term = stream.addAttribute(CharTermAttribute.class);
                for (stream.reset(); stream.incrementToken(); ) {
                    tokens.add(term.toString());
                }
            }
            System.out.write((String.join(" ", tokens) + "\n").getBytes("UTF-8"));
        }
        System.out.flush();
    }
}
