"""The researcher's panels: comparing summarisers, correcting matches, and looking into the paper's SVM."""
