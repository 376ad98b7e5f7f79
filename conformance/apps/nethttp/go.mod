module example.com/wiki

go 1.26.0
