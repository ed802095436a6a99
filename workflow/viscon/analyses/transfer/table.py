from viscon.classify.parts import ACCURACY, statistic

TABLE = statistic("transfer", "property encoder train_language test_language", ACCURACY)
